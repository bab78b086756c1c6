#pragma once

#include <string>
#include <vector>

#include "crawler/import/visits.hpp"
#include "storage/record/snapshot.hpp"

// An import leaves out erased addresses. But the ledger keeps no erased words, and a file without
// an address, or with a like one, may be an erased page. What was fetched after an erasure is like
// any new capture, and brings nothing back.
namespace sitekeep::ingest {

/// Names the erasures that the visits could undo, as in "entries 2, 5 of the ledger". May be empty.
[[nodiscard]] std::string erasures_at_risk(const storage::Snapshot& snapshot,
                                           const std::vector<ImportedVisit>& visits);

}  // namespace sitekeep::ingest
