#include "crawler/stages/dispatcher.hpp"

#include <utility>

#include "common/base/timestamp.hpp"
#include "common/web/url/tokens.hpp"
#include "crawler/rules/wants.hpp"
#include "crawler/stages/variant_rows.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

/// Jobs that wait for a retry are outside the windows. Past this many, nothing new starts.
constexpr std::size_t kMaxJobs = 20'000;

}  // namespace

Dispatcher::Dispatcher(const Settings& settings, storage::OpenCapture& capture, Pipeline& pipeline,
                       const RobotsGate& robots, const ingest::ReusableCache* cache)
    : settings_{settings},
      capture_{capture},
      pipeline_{pipeline},
      robots_{robots},
      cache_{cache},
      pending_{capture.frontier().count_pending()} {
  for (auto& origin : capture.frontier().pending_origins()) waiting_.insert(std::move(origin));
  waiting_.erase(std::string{kBrowserQueue});
}

void Dispatcher::note_pending(const std::string& origin) {
  ++pending_;
  if (origin != kBrowserQueue) waiting_.insert(origin);
}

bool Dispatcher::fill(Admission& admission, const Refuse& refuse) {
  const auto size = 32 + 4 * settings_.concurrency;
  for (auto next = waiting_.begin(); next != waiting_.end() && pipeline_.size() < kMaxJobs;) {
    const auto current = next++;
    const auto& origin = *current;
    auto& window = windows_[origin];
    if (!robots_.knows(origin)) {
      if (!std::exchange(window.asked_robots, true)) ask_robots(origin, admission);
      continue;
    }
    window.asked_robots = false;
    if (window.used > size / 2) continue;
    const auto room = size - window.used;
    auto items = capture_.frontier().pending(origin, window.last_turn, room);
    if (std::cmp_less(items.size(), room)) waiting_.erase(current);
    for (auto& item : items) {
      window.last_turn = item.turn;
      if (!window.hurried.contains(item.turn)) start(std::move(item), refuse);
    }
    window.hurried.erase(window.hurried.begin(), window.hurried.upper_bound(window.last_turn));
  }
  return !waiting_.empty();
}

void Dispatcher::hurry(const storage::FrontierItem& item, const Refuse& refuse) {
  auto& window = windows_[item.origin];
  if (robots_.knows(item.origin) && item.turn > window.last_turn &&
      window.hurried.insert(item.turn).second) {
    start(item, refuse);
  }
}

void Dispatcher::ask_robots(const std::string& origin, Admission& admission) {
  const auto url = frontier_url(origin + "/robots.txt");
  admission.want_url(url, want::kRobots, {});
  auto item = capture_.frontier().find(url.href()).value();
  if (!item.pending()) admission.fetch_again(item);
  item.wants = want::kRobots;  // Any other want is served afterwards, from the record.
  item.line.reset();
  auto job = make_job(std::move(item));
  job->robots_hops = 0;
  pipeline_.fetch(std::move(job));
}

void Dispatcher::start(storage::FrontierItem item, const Refuse& refuse) {
  auto job = make_job(std::move(item));
  job->in_window = true;
  ++windows_[job->item.origin].used;
  if (prepare_) prepare_(*job);
  const bool is_post = !job->variant.empty() || storage::is_posted(job->item.url);
  if (is_post) job->conditional = false;
  if (job->item.line != nullptr) {
    pipeline_.reread(std::move(job));
  } else if (auto refusal = robots_.refusal(job->url)) {
    refusal->variant = job->variant;
    refuse({.job = std::move(job), .entry = std::move(*refusal)});
  } else if (const auto wait = waits_.find(job->item.url); wait != waits_.end()) {
    auto entry = storage::skipped_entry(
        job->url.href(), Reason::http_status,
        "the server has asked us not to come back for it before " + wait->second);
    refuse({.job = std::move(job), .entry = std::move(entry)});
  } else if (is_post && !job->body) {  // Left by an earlier run.
    auto entry = storage::skipped_entry(
        job->url.href(), Reason::interrupted,
        "an interrupted run left this POST request, and its page did not send it again");
    entry.gap = (job->item.wants & want::kPage) != 0;
    entry.variant = job->variant;
    refuse({.job = std::move(job), .entry = std::move(entry)});
  } else if (job->is_carried ||
             (cache_ != nullptr && !is_post && (job->item.wants & want::kContent) != want::kProbe &&
              cache_->may_have(job->item.url))) {
    pipeline_.reuse(std::move(job));
  } else {
    pipeline_.fetch(std::move(job));
  }
}

std::shared_ptr<Job> Dispatcher::make_job(storage::FrontierItem item) {
  auto job = job_for(std::move(item));
  if (auto latest = capture_.index().latest(job->item.url)) {
    job->conditional = !settings_.refetch && may_ask_conditionally(latest->entry, current_time());
    job->accept = latest->entry.accept;
    job->previous = std::move(latest->entry);
  } else if (web::masked_address(job->url.href()) != job->url.href()) {
    if (!files_under_tokens_)
      files_under_tokens_ = std::make_shared<FilesUnderTokens>(capture_.index());
    job->files_under_tokens = files_under_tokens_;
  }
  return job;
}

void Dispatcher::release(Job& job) {
  if (std::exchange(job.in_window, false)) --windows_[job.item.origin].used;
}

}  // namespace sitekeep::crawl
