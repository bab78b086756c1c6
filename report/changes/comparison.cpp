#include "report/changes/comparison.hpp"

#include <algorithm>
#include <ranges>

#include <utility>
#include "report/changes/noise/ages.hpp"
#include "report/changes/noise/clocks.hpp"

namespace sitekeep::report {
namespace {

/// On a page, where a block ends is a matter of markup.
bool reads_the_same(std::string_view before, std::string_view after, bool page) {
  return std::ranges::equal(before, after, [page](char a, char b) {
    return a == b || (page && (a == ' ' || a == '\n') && (b == ' ' || b == '\n'));
  });
}

bool is_left_to_scripts(const Spot& spot) {
  return spot.kind == Spot::Kind::shape || (is_from_source(spot) && spot.kind != Spot::Kind::data);
}

}  // namespace

Comparison::Comparison(const std::string& url, Versions versions, const Knowledge& knowledge)
    : url_{url}, versions_{std::move(versions)}, reader_{knowledge.reader} {
  auto& [before, after, served, is_page, is_rendered] = versions_;
  if (is_rendered) {
    std::erase_if(before.spots, is_left_to_scripts);
    std::erase_if(after.spots, is_left_to_scripts);
  }
  for (auto& move : undo_moves(before, after)) {
    const bool varies = knowledge.varying.contains(Places::key_of(url, move));
    (varies ? varying_places_ : open_places_).insert(Places::name_of(move));
    if (varies) explanations_.insert("an order that varies between two visits");
    (varies ? varying_moves_ : open_moves_).push_back(std::move(move));
  }
  pairs_ = pair_spots(before, after, Places::shuffled_columns(url, knowledge.varying));
  if (is_page && !is_rendered) restyled_ = knowledge.styling.compare(before, after, pairs_);
  for (auto& element : restyled_)
    pairs_.push_back({&element.before, &element.after, element.column});
  age_texts();
  judge_pairs(knowledge);
}

void Comparison::age_texts() {
  std::string_view next;
  for (const auto& pair : pairs_ | std::views::reverse) {
    if (pair.is_whole() && pair.differs() && !pair.after->is_address()) {
      auto aged = with_ages_of(pair.before->value, pair.after->value, next,
                               versions_.served.after - versions_.served.before);
      if (aged != pair.before->value) {
        unaged_[pair.before] = std::exchange(pair.before->value, std::move(aged));
        explanations_.insert("an age or a countdown that follows the time");
      }
    }
    if (pair.after != nullptr && pair.after->is_text()) next = pair.after->value;
  }
}

void Comparison::judge_pairs(const Knowledge& knowledge) {
  const auto& served = versions_.served;
  const auto& spots = versions_.after.spots;
  const auto generator = std::ranges::find(spots, "meta generator, content", &Spot::lead);
  const PageFacts page{url_, generator != spots.end() ? words_of(*generator) : "", served};
  verdicts_.resize(pairs_.size(), Verdict::same_or_noise);
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    const auto& pair = pairs_[i];
    if (!pair.differs()) continue;
    if (const auto why = known_noise(pair, page, knowledge.files); !why.empty()) {
      explanations_.insert(why);
      continue;
    }
    if (!places_) places_.emplace(url_, versions_.after.title, pairs_);
    const bool was_seen = places_->is_explained(i, knowledge.varying);
    const auto clock = was_seen || !pair.is_whole()
                           ? ClockKind::none
                           : clock_in(words_of(*pair.before), served.before, words_of(*pair.after),
                                      served.after, served.lag);
    const bool varies = was_seen || clock != ClockKind::none;
    if (varies)
      explanations_.insert(was_seen ? "a place that varies between two visits"
                                    : "a clock or today's date");
    const bool is_reported =
        clock == ClockKind::date || (versions_.is_page && is_visible(pair.either()));
    if (varies && !is_reported) continue;
    verdicts_[i] = varies ? Verdict::varies : Verdict::open;
    (varies ? varying_places_ : open_places_).insert(places_->name_of(i));
  }
}

bool Comparison::is_shown(std::size_t pair, Show show) const {
  if (show == Show::noise_too) return pairs_[pair].differs();
  return verdicts_[pair] == Verdict::open ||
         (verdicts_[pair] == Verdict::varies && show == Show::varying_too);
}

Edits Comparison::edits(Show show) const {
  Edits edits{.moves = open_moves_};
  if (show != Show::edits) std::ranges::copy(varying_moves_, std::back_inserter(edits.moves));
  std::vector<bool> counts(pairs_.size());
  std::string before;
  std::string after;
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    const auto& pair = pairs_[i];
    counts[i] = is_shown(i, show);
    if (!pair.either().is_text()) continue;
    if (pair.after != nullptr) after.append(pair.after->lead).append(pair.after->value);
    if (pair.before == nullptr) continue;
    const bool is_noise = !counts[i] && pair.differs();
    const auto unaged = show == Show::noise_too ? unaged_.find(pair.before) : unaged_.end();
    const auto& value = unaged != unaged_.end() ? unaged->second : pair.before->value;
    before.append(pair.before->lead).append(is_noise ? pair.either().value : value);
  }
  edits.before.text = reader_.as_lines(std::move(before), versions_.is_page);
  edits.after.text = reader_.as_lines(std::move(after), versions_.is_page);
  edits.text_differs = !reads_the_same(edits.before.text, edits.after.text, versions_.is_page);
  if (std::ranges::count(counts, true) > 0) add_values(pairs_, counts, edits);
  return edits;
}

PlaceKeys Comparison::evidence(const Comparison& doubt) const {
  // An error page, or a challenge, says nothing about the page that it stands in for.
  const auto reworded =
      std::ranges::count_if(pairs_, [](const SpotPair& pair) { return !pair.is_whole(); });
  if (2 * reworded > std::ssize(pairs_) ||
      wording_of(versions_.before.title).form != wording_of(versions_.after.title).form)
    return {};

  std::set<std::pair<std::string_view, std::string_view>> way_back;
  for (const auto& pair : doubt.pairs_) {
    if (pair.is_whole() && pair.differs())
      way_back.emplace(words_of(*pair.after), words_of(*pair.before));
  }
  PlaceKeys keys;
  for (const auto& move : open_moves_) keys.insert(Places::key_of(url_, move));
  for (std::size_t i = 0; places_ && i < pairs_.size(); ++i) {
    const auto& pair = pairs_[i];
    if (verdicts_[i] == Verdict::open &&
        !(pair.is_whole() && way_back.contains({words_of(*pair.before), words_of(*pair.after)})))
      places_->add_keys(i, keys);
  }
  return keys;
}

}  // namespace sitekeep::report
