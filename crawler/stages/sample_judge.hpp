#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "crawler/rules/views.hpp"
#include "crawler/stages/held_content.hpp"

namespace sitekeep::crawl {

/// An answer that may add nothing to the capture, with the evidence that was gathered on it.
struct Sample {
  Outcome outcome;
  bool is_derived = false;    ///< See Sampling.
  bool was_left_out = false;  ///< By the capture before.
  std::optional<Blocks> blocks;
  bool is_asked_again = false;
  std::set<std::string> passing_links;  ///< Those that a second answer did not have.
  bool has_new_picture = false;
};

/// Finds out what a sample adds to the capture. In doubt it adds something, since a lost page is
/// worse than a stored copy.
class SampleJudge {
 public:
  /// A sample with more news than this needs no further evidence.
  static constexpr std::size_t kMostNoise = 12;

  struct Finding {
    std::size_t news = 0;  ///< How many lines, links and pictures it alone has.
    /// It is a list or a calendar in some state, and all its news are captions of that state.
    bool has_only_captions = false;
  };

  /// The arguments must outlive the object.
  SampleJudge(const Scope& scope, const Views& views, storage::Frontier& frontier,
              HeldContent& held)
      : scope_{scope}, views_{views}, frontier_{frontier}, held_{held} {}

  /// Fills in `blocks`, which all other calls need.
  void read(const std::vector<Sample*>& samples);
  [[nodiscard]] Finding judge(const Sample& sample);

  /// Whether to fetch it once more, since what seems new in it may vary by itself. A few samples
  /// of each pattern are, and all of them once one has varied.
  [[nodiscard]] bool needs_second_answer(const Sample& sample);
  void take_second_answer(Sample& sample, const Outcome& second);

  /// The pictures and frames that only their bytes can show to be new.
  [[nodiscard]] std::vector<web::Url> unknown_pictures(const Sample& sample) const;

 private:
  void note_dated_lines(const Sample& sample);
  /// Whether the new lines only give the date, in the places where each page of the pattern does.
  [[nodiscard]] bool is_empty_calendar(const Sample& sample,
                                       const std::vector<std::string_view>& lines);
  [[nodiscard]] std::size_t count_new_links(const Sample& sample) const;

  struct Steadiness {
    std::size_t asked = 0;
    bool varies = false;
  };

  const Scope& scope_;
  const Views& views_;
  storage::Frontier& frontier_;
  HeldContent& held_;
  std::map<std::string, Steadiness> steadiness_;  ///< By pattern.
  /// By pattern: the lines with a date that all its samples have, without their dates.
  std::map<std::string, std::set<std::string>> dated_lines_;
};

}  // namespace sitekeep::crawl
