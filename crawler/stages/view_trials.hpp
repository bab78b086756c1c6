#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>

#include "crawler/rules/admission.hpp"
#include "crawler/rules/sampling.hpp"
#include "crawler/stages/trial_round.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Fetches the URLs with a query for as long as they add something, and lists the rest.
/// It acts only when nothing is pending, so the same site always gets the same
/// verdicts. A resumed capture counts its runs afresh.
///
/// Plain addresses are fetched first. A URL with a query is then fetched on *trial*, and compared
/// with all that the capture holds. SampleJudge says what counts as adding something, and Sampling
/// says when to stop. A URL that adds nothing is listed as `duplicate`. One that is not fetched is
/// `not_sampled`, and its message gives the length of the run that added nothing.
/// - Where most URLs of a pattern add something, the rest are stored too. So a wiki's start page is
///   also stored under its name.
/// - If content is found only through pages that added nothing, those pages are stored after all,
///   so that a reader can get there.
/// - A duplicate is not stored, so its later trials cause no changes. One that turns out to have
///   content is `added`.
/// - A URL that any earlier capture stored gets no trial, since it is a change if a page loses what
///   it had.
/// - The served bytes of a rendered page cannot show what its scripts make of the query. So it is
///   stored if they fetch data, or if the browser's check has shown that they heed the query. The
///   exception is a list in some state that is derived, or three views away from its plain address.
///   If that adds nothing as served, it is `not_sampled`.
class ViewTrials {
 public:
  /// What the trials need of the crawl.
  struct Hooks {
    std::function<void(Outcome&)> follow;
    std::function<void(Outcome&)> settle;
    std::function<void(std::shared_ptr<Job>)> fetch;
    /// A browser draws this page, so its served bytes cannot show that it adds nothing.
    std::function<bool(const Outcome&)> is_drawn;
  };

  /// The arguments must outlive the object.
  ViewTrials(const Views& views, const Scope& scope, storage::OpenCapture& capture,
             Admission& admission, const Examiner& examiner, Hooks hooks)
      : views_{views},
        scope_{scope},
        capture_{capture},
        admission_{admission},
        hooks_{std::move(hooks)},
        held_{frontier_, examiner} {}

  /// Is shown every final answer. Takes it if it is a sample, which next() will settle.
  [[nodiscard]] bool keep(Outcome& outcome);

  /// Goes on with the round, or begins the next. Returns false if nothing was left to do.
  bool next();

 private:
  [[nodiscard]] bool take_sample(Outcome& outcome);
  void take_redirect(const Outcome& outcome);
  void conclude(Sample& sample, const SampleJudge::Finding& finding);
  void note(const Job& job, bool added_something);
  void keep_way_to(const std::string& url);

  [[nodiscard]] bool take_in_held();
  [[nodiscard]] bool release_round();
  void list_rest();
  [[nodiscard]] bool is_combination(const std::string& url);
  [[nodiscard]] bool is_far_view(const Outcome& page, bool is_derived);
  [[nodiscard]] bool is_view_of_view(const storage::FrontierItem& item);
  /// When an earlier capture last fetched a URL that the last one left out, which may be never.
  [[nodiscard]] std::optional<std::string> left_out_before(const std::string& url);

  const Views& views_;
  const Scope& scope_;
  storage::OpenCapture& capture_;
  storage::Frontier& frontier_ = capture_.frontier();
  Admission& admission_;
  Hooks hooks_;
  HeldContent held_;
  SampleJudge judge_{scope_, views_, frontier_, held_};
  TrialRound round_{judge_, held_, frontier_, admission_, hooks_.fetch, hooks_.settle};
  Sampling sampling_;
  /// By the URL that answers for it, which a redirect may have changed.
  std::map<std::string, Sampling::Candidate> released_;
  std::optional<std::unordered_map<std::string, std::string>> left_out_before_;
};

}  // namespace sitekeep::crawl
