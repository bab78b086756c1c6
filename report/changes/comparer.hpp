#pragma once

#include <optional>
#include <semaphore>
#include <string>
#include <vector>

#include "common/content/document.hpp"
#include "report/changes/address_diff.hpp"
#include "report/changes/change.hpp"
#include "report/changes/difference.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// Compares stored versions of a URL by their content. Any thread may call. Versions that cannot
/// be compared (binary, too large or damaged) differ, with a note.
class Comparer {
 public:
  struct Finding {
    bool differs = true;
    bool damaged = false;
    std::vector<std::string> notes;
    std::string edit;  ///< These three are as in Change.
    int edit_line = 0;
    std::optional<PixelDifference> pixels;
  };

  /// `archive` must outlive the comparer. Throws std::invalid_argument for a bad rule.
  Comparer(const storage::Snapshot& snapshot, const content::IgnoreRules& rules,
           StoredDigests digests);

  [[nodiscard]] Finding compare(const std::string& url, const Version& before,
                                const Version& after);
  [[nodiscard]] Difference diff(const std::string& url, const Version& before,
                                const Version& after);

  /// Nothing if they cannot be compared, or if one was taken of a page that was not held still.
  [[nodiscard]] std::optional<PixelDifference> compare_screenshots(const Version& before,
                                                                   const Version& after);

 private:
  struct Pair {
    content::Document before;  ///< Its title is the first line of its text.
    content::Document after;
    /// Whether the bytes that could not be decoded, which all look alike as text, differ.
    bool undecoded_differs = false;
  };

  struct Stored {
    std::string bytes;
    std::optional<std::int64_t> server_time;
  };

  std::optional<Pair> read_pair(const std::string& url, const Version& before, const Version& after,
                                Finding& finding);
  std::optional<PixelDifference> compare_pixels(const Version& before, const Version& after,
                                                bool are_screenshots, Finding& finding);
  /// Nothing if the version is damaged.
  std::optional<Stored> read_stored(const Version& version, std::string_view which,
                                    Finding& finding) const;

  const storage::Snapshot& snapshot_;
  bool has_selectors_;
  content::DocumentReader reader_;
  StoredDigests digests_;
  std::counting_semaphore<> decoders_{2};  ///< A pair of pictures may take 400 MB.
};

}  // namespace sitekeep::report
