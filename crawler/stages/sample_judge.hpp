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
///
/// A page adds something if it has any of these, even if it says `canonical`, `noindex` or
/// `nofollow`:
/// - A block of text, a table row without links, a value in a form control or a script, or a link
///   to another host, that no stored page has.
/// - A link that the capture does not know. A link with a query does not count if it leads to the
///   page's own path or takes the page's query along, as those for sorting and for the way back do.
///   Such a link gets a trial of its own.
/// - A picture or a frame with new bytes. If its address has a query, it is fetched to find that
///   out.
/// - Known blocks in a new combination, as when two routes have the same price. This does not count
///   for a list in some state, which is a page that takes its query along in three or more links.
///
/// These add nothing:
/// - What varies by itself, such as a timer, a counter or a captcha. A page with only a little news
///   is fetched twice to find that out.
/// - Up to three captions of a list, such as "7 results", which consist of known words, words of
///   the query and counts. A view that a stored page links to is still stored for them when it is
///   first met.
/// - The dates on an empty page of a calendar, in the places where each of its pages has one. They
///   count as captions.
///
/// A file that a stored page links to is always stored. The export of a view that added nothing,
/// such as its CSV, feed or PDF, is a duplicate if its bytes are held, or if the same path with
/// fewer parameters gave all its lines. A feed is also a duplicate if it only retells stored pages.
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
