#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "crawler/cache/reusable_cache.hpp"
#include "crawler/rules/admission.hpp"
#include "crawler/stages/pipeline.hpp"
#include "crawler/stages/robots_gate.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// In place of an origin: the frontier's queue of pages to render, which is not ours to start.
inline constexpr std::string_view kBrowserQueue = "browser";

/// Feeds pending URLs from the frontier into the pipeline, a window's worth for each origin, so
/// that memory does not grow with the site.
class Dispatcher {
 public:
  /// Settles a URL that may not be fetched.
  using Refuse = std::function<void(Outcome)>;

  /// The arguments must outlive the dispatcher. `cache` may be null.
  Dispatcher(const Settings& settings, storage::OpenCapture& capture, Pipeline& pipeline,
             const RobotsGate& robots, const ingest::ReusableCache* cache);

  void note_pending(const std::string& origin);

  /// Starts what may start, first of all each new origin's robots.txt. Returns false if nothing was
  /// left to start.
  bool fill(Admission& admission, const Refuse& refuse);

  /// Whether some pending URL may not have been started.
  [[nodiscard]] bool has_waiting() const { return !waiting_.empty(); }

  /// Starts a pending URL ahead of its turn, if it has not started and its robots.txt is known.
  void hurry(const storage::FrontierItem& item, const Refuse& refuse);

  /// `prepare` may add to each job before it starts.
  void prepare_jobs_with(std::function<void(Job&)> prepare) { prepare_ = std::move(prepare); }

  /// The job takes no more room in its window: it is settled, or waits for a retry.
  void release(Job& job);

  [[nodiscard]] std::uint64_t pending() const { return pending_; }
  void note_settled() { --pending_; }

 private:
  struct Window {
    std::int64_t last_turn = 0;
    std::int64_t used = 0;
    bool asked_robots = false;
    std::set<std::int64_t> hurried;  ///< Turns after `last_turn` that have been started.
  };

  void ask_robots(const std::string& origin, Admission& admission);
  void start(storage::FrontierItem item, const Refuse& refuse);
  [[nodiscard]] std::shared_ptr<Job> make_job(storage::FrontierItem item);

  const Settings& settings_;
  storage::OpenCapture& capture_;
  Pipeline& pipeline_;
  const RobotsGate& robots_;
  const ingest::ReusableCache* cache_;
  storage::Frontier::Waits waits_ = capture_.frontier().waits();
  std::map<std::string, Window> windows_;
  std::set<std::string> waiting_;  ///< The origins that may have URLs not yet started.
  std::uint64_t pending_;
  std::function<void(Job&)> prepare_;
  std::shared_ptr<const FilesUnderTokens> files_under_tokens_;  ///< Read when it is first needed.
};

}  // namespace sitekeep::crawl
