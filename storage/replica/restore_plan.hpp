#pragma once

#include <map>
#include <string>
#include <vector>

#include "storage/record/snapshot.hpp"

namespace sitekeep::storage {

/// A capture.json or an entry of the ledger, as a replica holds it.
struct ReplicaLink {
  std::string sha256;
  std::string text;  ///< Empty if the archive has the same file, or if the replica has lost it.
  bool is_listed = true;  ///< Otherwise a killed replication left it, or another command wrote it.
};

/// Chooses the paths among `links` that the archive should take. Two histories are never merged: it
/// throws std::runtime_error, with a way out, if the archive has gone on without knowing what the
/// replica holds. `replica` is for messages.
[[nodiscard]] std::vector<std::string> links_to_take(
    const Snapshot& snapshot, const std::map<std::string, ReplicaLink>& links,
    const std::string& replica);

}  // namespace sitekeep::storage
