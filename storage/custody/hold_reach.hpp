#pragma once

#include <cstdint>

#include "storage/record/snapshot.hpp"

namespace sitekeep::storage {

/// What a hold covers of the captures so far.
struct HoldReach {
  std::uint64_t urls = 0;      ///< Distinct ones that were asked for.
  std::uint64_t captures = 0;  ///< With at least one of those.
  std::uint64_t unread = 0;    ///< Captures within its dates whose manifest is damaged.
};

/// Reads the manifest of each capture within the hold's dates. `hold` must be an action::Hold.
[[nodiscard]] HoldReach reach_of(const Snapshot& snapshot, const LedgerEntry& hold);

}  // namespace sitekeep::storage
