#include "crawler/stages/view_trials.hpp"

#include "common/web/url/parameters.hpp"
#include "crawler/rules/wants.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::size_t kFirstSamples = 3;
/// A pattern that gives this many copies or parts, and nothing else, is given up.
constexpr std::size_t kMostTried = 100;
constexpr std::size_t kLaterSamples = 25;
// These two bound the memory of one round.
constexpr std::int64_t kHeldInRound = 5000;
constexpr std::size_t kSamplesInRound = 300;
constexpr std::int64_t kListPagesRead = 200;

bool has_same_path(std::string_view a, std::string_view b) {
  return web::without_query(a) == web::without_query(b);
}

}  // namespace

bool ViewTrials::keep(Outcome& outcome) {
  const auto& job = *outcome.job;
  if ((job.item.wants & want::kTrial) == 0 || !job.item.line.empty() ||
      !views_.is_doubtful(job.url))
    return false;
  const auto pattern = pattern_of(job.item.url);
  if (outcome.entry.state == storage::State::stored) {
    samples_[pattern].push_back(std::move(outcome));
    return true;
  }
  samples_.try_emplace(pattern);
  return false;
}

bool ViewTrials::next() {
  if (samples_.empty()) return release_held();
  for (auto& [pattern, outcomes] : std::exchange(samples_, {})) judge(pattern, outcomes);
  return true;
}

void ViewTrials::judge(const std::string& pattern, std::vector<Outcome>& outcomes) {
  std::ranges::sort(outcomes, {}, [](const Outcome& outcome) { return outcome.entry.url; });
  std::vector<Sample> samples(outcomes.size());
  std::ranges::transform(outcomes, samples.begin(),
                         [&](const Outcome& outcome) { return sample_of(outcome); });
  wordings_.clear();
  auto judged = judge_samples(samples);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    // A rule that asks for nofollow takes noindex too.
    if (outcomes[i].body.hints.noindex &&
        views_.leaves_out({outcomes[i].job->url, web::LinkKind::page, true}, {}))
      judged[i] = Likeness::view;
  }
  const auto count = [&](Likeness likeness) {
    return static_cast<std::size_t>(std::ranges::count(judged, likeness));
  };
  const bool has_content = judged.empty() || count(Likeness::news) > 0;
  if (has_content) {
    views_.note_content(pattern);
  } else if ((count(Likeness::view) == judged.size() && tried_[pattern] >= kFirstSamples) ||
             tried_[pattern] >= kMostTried) {
    views_.note_duplicates(pattern);
  }
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    conclude_(outcomes[i], has_content || judged[i] == Likeness::part);
  }
}

bool ViewTrials::release_held() {
  auto held = frontier_.held(kHeldInRound);
  std::map<std::string, std::vector<storage::FrontierItem>> doubtful;
  std::map<std::string, std::size_t, std::less<>> fewest;  // Parameters, by path.
  bool released = false;
  for (auto& item : held) {
    const auto url = frontier_url(item.url);
    if (const auto ruling = views_.leaves_out({url}, {})) {
      frontier_.settle(item, {ruling->entry});
    } else if (!views_.is_doubtful(url)) {
      admission_.release(item, want::kPage);
      released = true;
    } else {
      const auto count = web::parameters_of(item.url).size();
      auto& least =
          fewest.try_emplace(std::string{web::without_query(item.url)}, count).first->second;
      least = std::min(least, count);
      doubtful[pattern_of(item.url)].push_back(item);
    }
  }
  // A sample is judged against all that simpler addresses lead to.
  if (released) return true;
  std::size_t room = kSamplesInRound;
  for (const auto& [pattern, items] : doubtful) {
    if (web::parameters_of(pattern).size() > fewest.find(web::without_query(pattern))->second)
      continue;
    const auto before = tried_[pattern];
    release_some(pattern, items);
    room -= std::min(room, tried_[pattern] - before);
    if (room == 0) break;
  }
  return !held.empty();
}

void ViewTrials::release_some(const std::string& pattern,
                              const std::vector<storage::FrontierItem>& items) {
  auto& tried = tried_[pattern];
  const auto count = std::min(items.size(), tried == 0 ? kFirstSamples : kLaterSamples);
  for (std::size_t i = 0; i < count; ++i) {  // From the first to the last, evenly.
    admission_.release(items[i * (items.size() - 1) / std::max<std::size_t>(count - 1, 1)],
                       want::kPage | want::kTrial);
  }
  tried += count;
}

Sample ViewTrials::sample_of(const Outcome& outcome) {
  const auto& url = outcome.entry.url;
  Sample sample{.own = wording_of(outcome.entry),
                .marked = outcome.body.hints.noindex || outcome.job->item.nofollow};
  sample.has_new_links =
      !web::is_html(outcome.entry.media_type) || outcome.entry.gap || has_new_links(outcome);
  const auto add_base = [&](const std::string& other) {
    const auto& wording = stored_wording(other);
    if (sample.base.words.empty()) sample.base = wording;
    sample.known.add(wording);
    return !wording.words.empty();
  };
  const auto& canonical = outcome.body.hints.canonical;
  sample.calls_other_canonical = !canonical.empty() && canonical != url && add_base(canonical);
  std::size_t simpler = 0;
  const auto parameters = web::parameters_of(url);
  for (const auto& dropped : parameters) {
    const auto other = web::without_parameters(
        url, [&](const auto& each) { return each.written.data() == dropped.written.data(); });
    add_base(other);
    simpler += tried_.count(pattern_of(other));
  }
  const std::string bare{web::without_query(url)};
  add_base(bare);
  sample.combines_known = simpler >= 2;
  sample.offers_more = std::ranges::any_of(outcome.body.links, [&](const web::Link& link) {
    return link.url.href() != url && !link.url.query().empty() &&
           has_same_path(link.url.href(), url);
  });
  if (sample.combines_known) {
    for (const auto& other : frontier_.stored_at(bare, kListPagesRead))
      sample.known.add(stored_wording(other.url));
  }
  return sample;
}

bool ViewTrials::has_new_links(const Outcome& outcome) const {
  const auto& own = outcome.job->url;
  return std::ranges::any_of(outcome.body.links, [&](const web::Link& link) {
    const auto path = link.url.path();
    // Each view has its own links to further views, its own way back, and perhaps its own style.
    if (has_same_path(link.url.href(), own.href()) || path.ends_with(".css") ||
        path.ends_with(".js") ||
        web::percent_decode(link.url.query()).find(web::percent_decode(own.query())) !=
            std::string::npos) {
      return false;
    }
    return !scope_.leads_away(link) && !frontier_.find(link.url.href()) &&
           !views_.leaves_out(link, outcome.body.links);
  });
}

Wording ViewTrials::wording_of(const storage::ManifestEntry& entry) const {
  if (entry.state != storage::State::stored || !web::is_html(entry.media_type)) return {};
  return Wording{examiner_.read_words(entry)};
}

const Wording& ViewTrials::stored_wording(const std::string& url) {
  const auto [known, is_new] = wordings_.try_emplace(url);
  const auto item = is_new ? frontier_.find(url) : std::nullopt;
  if (item && !item->line.empty())
    known->second = wording_of(storage::parse_manifest_line(item->line));
  return known->second;
}

}  // namespace sitekeep::crawl
