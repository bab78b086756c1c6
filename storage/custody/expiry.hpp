#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/custody/removal.hpp"

namespace sitekeep::storage {

struct ExpiryPlan {
  std::vector<std::string> expired;         ///< Capture ids, oldest first.
  std::map<std::string, std::string> held;  ///< By capture id: the hold that keeps it.
  std::vector<std::string> retained;        ///< Ended before the date, but inside the period.

  /// The records that other captures rest on, and that must move: by where they lie, what the
  /// manifests call them.
  std::map<std::pair<std::string, std::uint64_t>, std::string> moving;
  std::vector<std::string> dropped;  ///< Kept folders.
  std::vector<std::string> reports;
  Chores chores;
  std::uint64_t freed = 0;  ///< Bytes, about.
};

/// Chooses the captures that ended before `before`, if that is given, and before the retention
/// period. The newest never expires. Writes nothing. Throws Forbidden if there is neither a date
/// nor a period, or DamageError.
[[nodiscard]] ExpiryPlan plan_expiry(const Archive& archive, const std::string& before,
                                     const Progress& progress);

/// `entry` says who does it, and why.
LedgerEntry expire(Removal& removal, const ExpiryPlan& plan, LedgerEntry entry);

}  // namespace sitekeep::storage
