#include "crawler/stages/trial_round.hpp"

#include <algorithm>
#include <tuple>

#include "crawler/rules/wants.hpp"

namespace sitekeep::crawl {
namespace {

struct Share {
  std::size_t all = 0;
  std::size_t new_ones = 0;
};

std::vector<Sample*> all_of(std::map<std::string, Sample>& samples) {
  std::vector<Sample*> all;
  all.reserve(samples.size());
  for (auto& [url, sample] : samples) all.push_back(&sample);
  return all;
}

}  // namespace

void mark_duplicate(Outcome& outcome) {
  storage::discard_file(outcome.writes.file);
  outcome.writes.file = {};
  auto entry = storage::skipped_entry(outcome.entry.url, Reason::duplicate);
  entry.pattern = shown_pattern(pattern_of(entry.url));
  entry.fetched_at = outcome.entry.fetched_at;
  outcome.entry = std::move(entry);
}

void TrialRound::add(Sample sample) {
  const auto url = sample.outcome.job->item.url;
  samples_.emplace(url, std::move(sample));
}

bool TrialRound::take_evidence(Outcome& outcome) {
  const auto& item = outcome.job->item;
  const bool is_picture = item.wants == want::kTrial;
  auto& waiting = is_picture ? pictures_ : samples_;
  if (const auto first = waiting.find(item.url); first != waiting.end()) {
    judge_.take_second_answer(first->second, outcome);
    storage::discard_file(outcome.writes.file);
    return true;
  }
  if (!is_picture || outcome.entry.state != storage::State::stored) return false;
  const auto url = item.url;
  pictures_.emplace(url, Sample{.outcome = std::move(outcome)});
  return true;
}

void TrialRound::advance(const Conclude& conclude) {
  const auto samples = all_of(samples_);
  if (ask_again(samples) || ask_for_pictures(samples) || ask_again(all_of(pictures_))) return;

  std::vector<std::tuple<std::ptrdiff_t, std::size_t, std::string>> order;
  for (auto& [url, sample] : samples_) {
    sample.has_new_picture = has_new_picture(sample);
    order.emplace_back(-static_cast<std::ptrdiff_t>(judge_.judge(sample).news), url.size(), url);
  }
  std::ranges::sort(order);
  end_pictures();
  std::map<std::string, Share> shares;  // By pattern.
  for (const auto& [url, sample] : samples_) ++shares[pattern_of(url)].all;
  for (const auto& [news, size, url] : order) {
    auto& sample = samples_.at(url);
    auto finding = judge_.judge(sample);
    auto& share = shares[pattern_of(url)];
    if (finding.news > 0 && !finding.has_only_captions) ++share.new_ones;
    // Where a parameter mostly names pages, the page that also has a plain address is one of them.
    if (finding.news == 0 && !sample.is_derived && !sample.was_left_out && share.new_ones >= 2 &&
        2 * share.new_ones > share.all)
      finding.news = 1;
    conclude(sample, finding);
  }
  samples_.clear();
}

bool TrialRound::ask_again(const std::vector<Sample*>& samples) {
  judge_.read(samples);
  bool has_asked = false;
  for (auto* sample : samples) {
    if (!judge_.needs_second_answer(*sample)) continue;
    has_asked = sample->is_asked_again = true;
    fetch_(std::make_shared<Job>(*sample->outcome.job));
  }
  return has_asked;
}

bool TrialRound::ask_for_pictures(const std::vector<Sample*>& samples) {
  constexpr std::size_t kMostFetched = 5;
  bool has_asked = false;
  for (auto* sample : samples) {
    const auto& item = sample->outcome.job->item;
    const auto [pictures, is_new] = pictures_of_.try_emplace(item.url);
    if (!is_new || judge_.judge(*sample).news > SampleJudge::kMostNoise) continue;
    pictures->second = judge_.unknown_pictures(*sample);
    const auto count = std::min(pictures->second.size(), kMostFetched);
    for (std::size_t i = 0; i < count; ++i) {
      admission_.want_url(pictures->second[i], want::kTrial,
                          {.via = item.url, .depth = item.depth, .setter = item.setter});
      has_asked = true;
    }
  }
  return has_asked;
}

bool TrialRound::has_new_picture(const Sample& sample) {
  bool has_new = false;
  for (const auto& url : pictures_of_[sample.outcome.job->item.url]) {
    const auto picture = pictures_.find(url.href());
    if (picture == pictures_.end()) {  // It was not fetched, or led elsewhere.
      const auto item = frontier_.find(url.href());
      has_new |= !item || !item->line || item->entry().state != storage::State::http_error;
    } else if (judge_.judge(picture->second).news > 0) {
      held_.note(picture->second.outcome.entry);
      has_new = true;
    }
  }
  return has_new;
}

/// A page that is kept asks for its pictures once more, as any page does.
void TrialRound::end_pictures() {
  for (auto& [url, picture] : std::exchange(pictures_, {})) {
    mark_duplicate(picture.outcome);
    settle_(picture.outcome);
  }
  pictures_of_.clear();
}

}  // namespace sitekeep::crawl
