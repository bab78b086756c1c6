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

/// Fetches the URLs with a query for as long as they add something, and lists the rest; see
/// docs/views.md. It acts only when nothing is pending, so the same site always gets the same
/// verdicts. A resumed capture counts its runs afresh.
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
