#pragma once

#include <memory>
#include <vector>

#include "common/content/ignore_rules.hpp"
#include "report/changes/change.hpp"
#include "report/changes/difference.hpp"
#include "report/changes/stored_files.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

class Comparer;

/// The word-level diffs of a finished capture, by the given ignore rules. Pages are
/// parsed in child processes of this program: see page_parser.hpp.
class CaptureDifferences {
 public:
  /// `entries` and `changes` are sorted by URL, as their files are. They and the snapshot must
  /// outlive the object.
  CaptureDifferences(const storage::Snapshot& snapshot, const content::IgnoreRules& rules,
                     storage::VaryingPlaces varying,
                     const std::vector<storage::ManifestEntry>& entries,
                     const std::vector<Change>& changes);
  ~CaptureDifferences();
  CaptureDifferences(const CaptureDifferences&) = delete;
  CaptureDifferences& operator=(const CaptureDifferences&) = delete;

  /// For a line whose kind is `changed`. Any thread may call. Damage gives a note.
  [[nodiscard]] Difference of(const Change& change) const;
  /// Makes such a line cosmetic if these rules hide all that differs, and otherwise renews its
  /// `edit`.
  void judge_again(Change& change) const;

 private:
  const std::vector<storage::ManifestEntry>& entries_;
  StoredFiles files_;
  storage::VaryingPlaces varying_;
  std::unique_ptr<Comparer> comparer_;
};

}  // namespace sitekeep::report
