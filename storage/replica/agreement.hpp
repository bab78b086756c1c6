#pragma once

#include <string>
#include <vector>

#include "storage/custody/record_files.hpp"
#include "storage/replica/replica_index.hpp"
#include "storage/replica/replica_listing.hpp"

namespace sitekeep::storage {

/// Why the replica's history is not the beginning of the archive's, with a way out. Empty if it is.
///
/// It reads each entry and capture.json that the index does not list and, if `reads_newest`, the
/// newest entry that it does. It writes nothing. `files` are the archive's. Throws
/// net::RemoteError.
[[nodiscard]] std::string why_histories_differ(const Snapshot& snapshot,
                                               const std::vector<RecordFile>& files,
                                               net::Store& store, const ReplicaIndex& index,
                                               const ReplicaListing& listing, bool reads_newest);

/// The SHA-256 of the store's file. Empty if there is none.
[[nodiscard]] std::string digest_in_store(net::Store& store, const std::string& path);

/// Up to three names, and how many more there are.
[[nodiscard]] std::string a_few_of(const std::vector<std::string>& names);

}  // namespace sitekeep::storage
