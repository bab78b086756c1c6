#pragma once

#include <optional>
#include <string>

#include "report/changes/change.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// For a URL with no stored version to compare, such as a short link: the line that says so if its
/// permanent redirect leads elsewhere than it did in the capture `since`. A temporary redirect may
/// lead elsewhere each time, and has none.
[[nodiscard]] std::optional<Change> change_of_target(const storage::Snapshot& snapshot,
                                                     const std::string& since,
                                                     const storage::ManifestEntry& now);

}  // namespace sitekeep::report
