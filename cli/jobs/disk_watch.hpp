#pragma once

#include <cstdint>
#include <optional>

#include "storage/record/archive.hpp"
#include "storage/usage/disks.hpp"

namespace sitekeep::cli {

struct LowDisk {
  storage::Disk disk;
  bool is_alert_due = false;  ///< Once a week, and every night of the last two weeks.
};

/// Ends a capture of the whole site: notes the archive's size and growth for `status`, and looks at
/// its disk. Gives nothing unless that is running low. Throws std::runtime_error.
[[nodiscard]] std::optional<LowDisk> watch_disk(const storage::Archive& archive,
                                                std::uint64_t keeps_reports, bool expires);

}  // namespace sitekeep::cli
