#pragma once

#include <optional>
#include <semaphore>
#include <set>
#include <string>
#include <vector>

#include "report/changes/change.hpp"
#include "report/changes/comparison.hpp"
#include "report/changes/difference.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

struct VersionPair {
  std::string url;
  Version before;
  Version after;
  bool rendered = false;  ///< They are DOMs.
};

/// Compares stored versions of a URL by their content. Any thread may call. Versions that cannot
/// be compared (binary, too large or damaged) differ, with a note.
class Comparer {
 public:
  struct Finding {
    bool differs = true;
    bool damaged = false;
    std::vector<std::string> notes;
    std::string edit;  ///< These four are as in Change.
    int edit_line = 0;
    bool varies = false;
    std::optional<PixelDifference> pixels;
    /// The names of the places that differ without an explanation or, with `varies`, that vary.
    std::set<std::string> places;
    bool has_visible_noise = false;

    void describe(Change& change) const;
  };

  /// The references must outlive the comparer. What they refer to may change between calls. Throws
  /// std::invalid_argument for a bad rule.
  Comparer(const storage::Snapshot& snapshot, const content::IgnoreRules& rules,
           const StoredFiles& files, const storage::VaryingPlaces& varying);

  [[nodiscard]] Finding compare(const VersionPair& pair);
  [[nodiscard]] Difference diff(const VersionPair& pair, Comparison::Show show);

  /// The keys of the places in which a second fetch differs from the later version. Nothing if the
  /// two are the same.
  [[nodiscard]] std::optional<PlaceKeys> evidence(const VersionPair& pair, const Version& second);

  /// Nothing if they cannot be compared, or if one was taken of a page that was not held still.
  [[nodiscard]] std::optional<PixelDifference> compare_screenshots(const Version& before,
                                                                   const Version& after);

 private:
  struct Stored {
    std::string bytes;
    Timestamp served;
  };

  /// Nothing if the versions have no words to compare; `finding` then has the verdict.
  std::optional<Comparison::Versions> read_versions(const VersionPair& pair, Finding& finding);
  std::optional<PixelDifference> compare_pixels(const Version& before, const Version& after,
                                                bool are_screenshots, Finding& finding);
  /// Nothing if the version is damaged.
  std::optional<Stored> read_stored(const Version& version, std::string_view which,
                                    Finding& finding) const;

  const storage::Snapshot& snapshot_;
  const storage::VaryingPlaces& varying_;
  bool has_selectors_;
  content::OutlineReader reader_;
  Styling styling_;
  Comparison::Knowledge knowledge_;
  std::counting_semaphore<> decoders_{2};  ///< A pair of pictures may take 400 MB.
};

}  // namespace sitekeep::report
