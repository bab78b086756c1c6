#pragma once

#include <string>
#include <vector>

#include "crawler/import/visits.hpp"
#include "storage/record/snapshot.hpp"

// The ledger keeps no erased words, so an import cannot leave them out as it does erased URLs.
// What was fetched after an erasure is like any new capture, and brings nothing back.
namespace sitekeep::ingest {

/// Names the erasures of words that the visits could undo, as in "entries 2, 5 of the ledger".
/// Empty if all their content is known to be newer than every such erasure.
[[nodiscard]] std::string erasures_at_risk(const storage::Snapshot& snapshot,
                                           const std::vector<ImportedVisit>& visits);

}  // namespace sitekeep::ingest
