#pragma once

#include <set>
#include <string>

#include "crawler/rules/scope.hpp"
#include "crawler/stages/pipeline.hpp"

namespace sitekeep::crawl {

/// Tells a URL that is broken from a site that is down, so that an outage stops the run and does
/// not fail each URL in turn.
///
/// If the site asks for a wait of more than five minutes, the run ends, and later runs keep that
/// wait for 23 hours at most. Where a seed still answers, the URL that asked for the wait is a gap
/// of the next run. A URL that is given up on while a seed answers goes to dead-letters.jsonl.
class OutageWatch {
 public:
  /// The arguments must outlive the object.
  OutageWatch(const Scope& scope, Pipeline& pipeline, storage::Frontier& frontier)
      : scope_{scope}, pipeline_{pipeline}, frontier_{frontier} {}

  /// To be called before a URL is given up on. Asks the seeds whether they still answer, and if
  /// none does throws SiteUnavailable or, for a certificate, SiteRefused.
  void check(const Outcome& outcome);

  /// Throws SiteUnavailable while a wait lasts that the site asked of an earlier run.
  void keep_waits() const;

 private:
  /// If a seed still answers, the wait is for that URL alone, and only the first ends the run.
  void take_long_pause(const Outcome& outcome);
  [[nodiscard]] bool a_seed_answers(const Outcome& outcome);

  const Scope& scope_;
  Pipeline& pipeline_;
  storage::Frontier& frontier_;
  std::set<std::string> closed_origins_;  ///< Those whose robots.txt could not be read.
  Clock::time_point answered_at_{};
};

}  // namespace sitekeep::crawl
