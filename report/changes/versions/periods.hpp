#pragma once

#include <string>
#include <vector>

#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// One version of a URL, or one time of its absence: sightings in a row that show a reader the
/// same. `history`, exhibits and the reading room all count versions so.
///
/// A version begins when the server's bytes, the rendered DOM or a file that the page shows differs
/// by more than noise, or when the page begins or ceases to be rendered. A file that is a gap
/// begins no version, since nothing shows whether it changed. The changes that were recorded for a
/// file that is now erased still keep versions apart, unless its address was erased too.
struct Period {
  const storage::Sighting* first;
  const storage::Sighting* last;
  std::uint64_t captures = 0;
  std::uint64_t cosmetic = 0;  ///< How often its bytes changed, and not its content.
  /// If the page itself is as in the period before: the files that it shows and that have changed.
  std::vector<std::string> changed_files;
};

struct PeriodRules {
  bool noise_counts = false;     ///< Whether other bytes always begin a period.
  bool recordings_count = true;  ///< Whether a page's films and sounds are among its files.
};

/// They point into `sightings`. Nothing is folded over damage.
[[nodiscard]] std::vector<Period> periods_of(const storage::Snapshot& snapshot,
                                             const std::vector<storage::Sighting>& sightings,
                                             PeriodRules rules = {});

}  // namespace sitekeep::report
