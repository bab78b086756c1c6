#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/view/bag_resolver.hpp"

namespace sitekeep::report {

/// Stands for something that the making of a viewing copy has asked of the site. Several questions
/// may share a number, and then a copy is at worst made again without need.
using Question = std::uint32_t;

[[nodiscard]] Question question_on(std::string_view url, Need need);
/// What is asked by a copy that has the capture's time in its own text.
[[nodiscard]] Question question_on_capture_time();

/// A digest of all that a viewing copy can learn about each URL of one capture, for 24 bytes a
/// URL. Any thread may call.
class SiteFacts {
 public:
  /// `site` is complete, and leads to the `entries`.
  SiteFacts(const BagResolver& site, const std::vector<storage::ManifestEntry>& entries);

  /// It is the same in two captures only if they give the same answers.
  [[nodiscard]] std::string digest_of_answers(std::span<const Question> questions) const;

 private:
  struct Answers {
    Question question = 0;  ///< On the place.
    std::uint64_t place = 0;
    std::uint64_t content = 0;
  };

  std::vector<Answers> answers_;  ///< By their questions.
};

}  // namespace sitekeep::report
