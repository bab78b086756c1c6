#pragma once

#include <set>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "common/formats/audit.hpp"
#include "common/formats/bag.hpp"
#include "report/changes/change.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// The earlier versions that a report holds under data/before. One that is damaged in the archive,
/// or that the Snapshot withholds, is left out, and named in data/before/unavailable.txt.
class EarlierFiles {
 public:
  EarlierFiles() = default;
  /// Reads each version once, to learn whether it is whole.
  EarlierFiles(const storage::Snapshot& snapshot, const std::vector<Change>& changes,
               const Progress& progress);

  /// Whether the bag gets a file at the line's `before_path`.
  [[nodiscard]] bool has(const Change& change) const { return has(change.before_path); }
  /// The same for any path of a line, as its `screenshot_path`.
  [[nodiscard]] bool has(const std::string& path) const {
    return !path.empty() && !damaged_.contains(path);
  }

  void add_to(BagWriter& bag, const storage::Snapshot& snapshot, const std::vector<Change>& changes,
              const Progress& progress) const;

 private:
  std::set<std::string> damaged_;
};

/// A line's `before`, as if a manifest listed it at `before_path`.
[[nodiscard]] storage::ManifestEntry earlier_entry(const Change& change);

inline constexpr std::string_view kChangesFile = "data/changes.jsonl";
inline constexpr std::string_view kUnavailableFile = "data/before/unavailable.txt";

/// Makes the promises of a bag's changes.jsonl, and adds to `unavailable` each path that the bag
/// admits to lack. `visit` gets each earlier_entry(). Returns whether the lists could be read.
bool audit_earlier_files(Audit& audit, const storage::Removals& removals,
                         std::vector<std::string>& unavailable,
                         const std::function<void(const storage::ManifestEntry&)>& visit);

}  // namespace sitekeep::report
