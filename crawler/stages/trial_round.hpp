#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "crawler/rules/admission.hpp"
#include "crawler/stages/sample_judge.hpp"

namespace sitekeep::crawl {

/// The samples that are judged together. They wait here, still pending in the frontier, while the
/// evidence on them is fetched: second answers, and then their pictures.
class TrialRound {
 public:
  using Conclude = std::function<void(Sample&, const SampleJudge::Finding&)>;

  /// The references must outlive the object.
  TrialRound(SampleJudge& judge, HeldContent& held, storage::Frontier& frontier,
             Admission& admission, std::function<void(std::shared_ptr<Job>)> fetch,
             std::function<void(Outcome&)> settle)
      : judge_{judge},
        held_{held},
        frontier_{frontier},
        admission_{admission},
        fetch_{std::move(fetch)},
        settle_{std::move(settle)} {}

  void add(Sample sample);
  /// Takes an answer that was asked for as evidence, if it is one.
  [[nodiscard]] bool take_evidence(Outcome& outcome);
  [[nodiscard]] bool is_open() const { return !samples_.empty() || !pictures_.empty(); }

  /// Asks for more evidence or, if none is missing, concludes all samples. Those that add most go
  /// first, so that few are stored. Call it when nothing is pending.
  void advance(const Conclude& conclude);

 private:
  [[nodiscard]] bool ask_again(const std::vector<Sample*>& samples);
  [[nodiscard]] bool ask_for_pictures(const std::vector<Sample*>& samples);
  [[nodiscard]] bool has_new_picture(const Sample& sample);
  void end_pictures();

  SampleJudge& judge_;
  HeldContent& held_;
  storage::Frontier& frontier_;
  Admission& admission_;
  std::function<void(std::shared_ptr<Job>)> fetch_;
  std::function<void(Outcome&)> settle_;
  // Each by URL.
  std::map<std::string, Sample> samples_;
  std::map<std::string, Sample> pictures_;
  std::map<std::string, std::vector<web::Url>> pictures_of_;
};

/// Drops the answer's file, and makes its line say that it adds nothing.
void mark_duplicate(Outcome& outcome);

}  // namespace sitekeep::crawl
