#pragma once

#include <set>
#include <string>

#include "storage/record/snapshot.hpp"

namespace sitekeep::storage {

/// Whether a file in reports/ holds a capture that has expired or is `expiring`, or an earlier
/// version from one. Such a report cannot be packed again as it is.
[[nodiscard]] bool holds_expired(const Snapshot& snapshot, const std::string& report,
                                 const std::set<std::string>& expiring = {});

}  // namespace sitekeep::storage
