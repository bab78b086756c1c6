#include "cli/jobs/disk_watch.hpp"

#include <chrono>

#include "common/base/error.hpp"
#include "common/base/timestamp.hpp"
#include "storage/usage/measuring.hpp"

namespace sitekeep::cli {

std::optional<LowDisk> watch_disk(const storage::Archive& archive, std::uint64_t keeps_reports,
                                  bool expires) {
  constexpr std::uint64_t kLastDays = 14;
  constexpr std::chrono::hours kBetweenAlerts{7 * 24 - 12};
  auto usage = measure_after_night(storage::Snapshot{archive}, keeps_reports, expires);
  const auto disks = storage::disks_of({{archive.root(), usage}});
  std::optional<LowDisk> low;
  if (!disks.empty() && disks.front().is_low()) {
    const auto last = parse_time(usage.warned_at);
    low = {disks.front(), disks.front().days_left < kLastDays || !last ||
                              std::chrono::abs(current_time() - *last) >= kBetweenAlerts};
    if (low->is_alert_due) usage.warned_at = usage.measured_at;
  }
  try {
    note_usage(storage::Writer{archive}, usage);
  } catch (const StorageError&) {
    if (!low) throw;  // A disk that has no room for the note is all the more worth its warning.
  }
  return low;
}

}  // namespace sitekeep::cli
