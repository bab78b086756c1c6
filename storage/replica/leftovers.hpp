#pragma once

#include <string>
#include <vector>

#include "storage/custody/record_files.hpp"
#include "storage/replica/replica_listing.hpp"

namespace sitekeep::storage {

/// What lies in a replica beside the record.
struct Leftovers {
  /// What a killed replication left, and what sitekeep made there from removed content.
  std::vector<std::string> to_delete;
  /// What may be someone else's. It is never deleted.
  std::vector<std::string> foreign;
};

/// Looks wherever content could have outlived these `removals`, and with `everywhere` also in the
/// folders that they did not touch. `files` are the archive's. Throws net::RemoteError.
[[nodiscard]] Leftovers find_leftovers(const Snapshot& snapshot,
                                       const std::vector<RecordFile>& files, net::Store& store,
                                       const ReplicaListing& listing,
                                       const std::vector<const LedgerEntry*>& removals,
                                       bool everywhere);

}  // namespace sitekeep::storage
