#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "report/changes/address_diff.hpp"
#include "report/changes/change.hpp"
#include "report/changes/difference.hpp"
#include "report/changes/ignore_rules.hpp"
#include "report/changes/page_parser.hpp"
#include "storage/archive.hpp"

namespace sitekeep::report {

/// Compares stored versions of a URL by their content. Any thread may call. Versions that cannot
/// be compared (binary, too large or damaged) differ, with a note.
class Comparer {
 public:
  static constexpr std::uint64_t kMaxBytes = 32'000'000;

  struct Finding {
    bool differs = true;
    bool damaged = false;
    std::vector<std::string> notes;
  };

  /// `archive` must outlive the comparer. Throws std::invalid_argument for a bad rule.
  Comparer(const storage::Archive& archive, const IgnoreRules& rules, StoredDigests digests);

  [[nodiscard]] Finding compare(const std::string& url, const Version& before,
                                const Version& after);
  [[nodiscard]] Difference diff(const std::string& url, const Version& before,
                                const Version& after);

 private:
  struct Pair {
    Outline before;
    Outline after;
    /// Whether the bytes that could not be decoded, which all look alike as text, differ.
    bool undecoded_differs = false;
  };

  struct Decoded {
    std::string text;
    std::string high_bytes;  ///< The bytes beyond ASCII, if some could not be decoded.
  };

  std::optional<Pair> read_pair(const std::string& url, const Version& before, const Version& after,
                                Finding& finding);
  /// A version as UTF-8. Nothing if it is damaged, or is no text after all.
  std::optional<Decoded> read_text(const Version& version, std::string_view which,
                                   Finding& finding) const;
  Pair outline_pages(const std::string& before, const std::string& after, Finding& finding);

  const storage::Archive& archive_;
  std::vector<std::string> selectors_;
  IgnorePatterns patterns_;
  StoredDigests digests_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<PageParser>> idle_parsers_;
};

}  // namespace sitekeep::report
