#pragma once

#include <vector>

#include "storage/custody/record_files.hpp"
#include "storage/replica/replica_listing.hpp"
#include "storage/replica/replica_locks.hpp"

namespace sitekeep::storage {

// A file of the record is replaced or deleted only where the ledger says so, and then with its
// earlier versions. The partial files of a killed run go too, and so does any report there of a
// capture that is concerned. Other files are left alone, and a note names them after an erasure. An
// expired file that is locked for a later capture's sake is deleted when its lock ends.

/// Adds to `index.owed` what the ledger's new entries delete, and the leftovers that could outlive
/// them. Deletes nothing. Throws net::RemoteError.
void note_owed_deletions(const Snapshot& snapshot, const std::vector<RecordFile>& files,
                         net::Store& store, const ReplicaListing& listing,
                         const ReplicaOptions& options, ReplicaIndex& index, Replication& result);

/// What the store refuses to delete stays owed, and so is asked for and reported on every run.
/// Throws net::RemoteError.
void delete_what_is_owed(const std::vector<RecordFile>& files, net::Store& store,
                         const ReplicaLocks& locks, const ReplicaOptions& options,
                         ReplicaIndex& index, Replication& result);

}  // namespace sitekeep::storage
