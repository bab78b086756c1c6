#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// Tells whether an old report holds something that packing it again would not give.
class OnlyCopies {
 public:
  /// `newest_id` may name a capture whose report has just been read back, and stays. No older
  /// report is the last copy of a record which that one holds, so those records are not read again.
  OnlyCopies(const storage::Snapshot& snapshot, const std::string& newest_id,
             const Progress& progress);

  /// Why the report at `path`, relative to the archive, has to stay. `is_sound` says that it is
  /// known to be as it was packed.
  [[nodiscard]] std::optional<std::string> reason_to_keep(const std::string& path,
                                                          const storage::CaptureInfo& capture,
                                                          bool is_sound) const;

 private:
  [[nodiscard]] bool are_records_whole(const storage::CaptureInfo& capture,
                                       const std::vector<std::string>& lacked_then) const;

  const storage::Snapshot& snapshot_;
  const Progress& progress_;
  std::unordered_set<std::string> in_newest_;  ///< The places of its records.
};

}  // namespace sitekeep::report
