#pragma once

#include <vector>

#include "common/base/problem.hpp"
#include "common/net/destinations/destination.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::storage {

// Restoring needs no replica.json. In a bucket that keeps versions, it finds a deleted or
// overwritten file among those. If the replica has a WARC as it was before an erasure, the erasure
// is repeated on the copy. A list that --address-too rewrote, and a folder that an entry keeps,
// return only from a replica that has that entry.

/// Fetches from a replica each file of the record that the archive lacks or holds damaged; the
/// archive may be empty. It never brings back what the ledger has removed. Takes the archive's
/// lock. Returns what it fetched and, as `unexpected`, what it could not.
///
/// Throws std::runtime_error, before it has changed anything, if the store holds no replica or if
/// the archive has a history of its own.
[[nodiscard]] std::vector<Problem> fetch_from_replica(const Archive& archive, net::Store& store,
                                                      const Progress& progress);

}  // namespace sitekeep::storage
