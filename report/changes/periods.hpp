#pragma once

#include <vector>

#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// Sightings in a row with the same answer, or with only cosmetic changes.
struct Period {
  const storage::Sighting* first;
  const storage::Sighting* last;
  std::uint64_t captures = 0;
  std::uint64_t cosmetic = 0;  ///< How often its bytes changed, and not its content.
};

/// They point into `sightings`. With `all`, a cosmetic change begins a period too.
[[nodiscard]] std::vector<Period> periods_of(const storage::Snapshot& snapshot,
                                             const std::vector<storage::Sighting>& sightings,
                                             bool all);

}  // namespace sitekeep::report
