#pragma once

#include <optional>

#include "crawler/rules/scope.hpp"
#include "crawler/stages/promised_files.hpp"
#include "crawler/stages/robots_gate.hpp"
#include "crawler/stages/visitor_cookies.hpp"

namespace sitekeep::crawl {

/// Makes a gap of an answer that only stands in for the content.
///
/// One that may yet turn out to lead to its content stays stored, as a gap. So the safe word is on
/// record until settle_stand_ins() has the evidence to take it back.
///
/// A file counts as refused if a page comes in its place, or an error such as a 403, or a temporary
/// redirect to a page. If the linking page then gives the link with a new token, that token is
/// used. The file is kept under the address that the stored page has, and its `warnings` say so.
///
/// If a page still comes, the gap is `not_the_file`, and the last good version stands. A file that
/// nothing links to any more is a gap on one night only, since many boards answer so for a deleted
/// file. A wall never replaces a version that had content, except with --refetch.
class StandIns {
 public:
  /// The arguments must outlive the object.
  StandIns(const Settings& settings, const Scope& scope, storage::OpenCapture& capture,
           const Examiner& examiner, Pipeline& pipeline, const RobotsGate& robots,
           VisitorCookies& cookies)
      : settings_{settings},
        scope_{scope},
        capture_{capture},
        examiner_{examiner},
        pipeline_{pipeline},
        robots_{robots},
        cookies_{cookies} {}

  /// Judges a recorded outcome. If a file was refused, it asks once more as a visitor would, and
  /// returns that outcome, which is not recorded yet, to be taken in place of this one.
  [[nodiscard]] std::optional<Outcome> judge(Outcome& outcome);

 private:
  /// Whether a file was withheld by an error or a redirect.
  [[nodiscard]] bool is_turned_away(const Outcome& outcome) const;
  /// Opens the linking page, and follows its link with the same session. The writer waits for both,
  /// since a session may remember only the last page.
  [[nodiscard]] std::optional<Outcome> ask_as_visitor(Outcome& refused);
  void mark_broken(Outcome& outcome, const BrokenPromise& broken) const;
  void mark_stand_in(Outcome& outcome) const;
  [[nodiscard]] bool is_login_wall(const Outcome& outcome) const;

  const Settings& settings_;
  const Scope& scope_;
  storage::OpenCapture& capture_;
  const Examiner& examiner_;
  Pipeline& pipeline_;
  const RobotsGate& robots_;
  VisitorCookies& cookies_;
  PromisedFiles promises_{settings_, capture_, examiner_};
};

}  // namespace sitekeep::crawl
