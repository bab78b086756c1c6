#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "common/net/destinations/destination.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::report {

struct ReplicaOptions {
  bool check = false;  ///< Read every file back, and mend what differs.
  int attempts = 5;
  std::chrono::milliseconds retry_delay{1000};
  Progress progress;
};

struct Replication {
  /// "replicated", "nothing_to_send", "failed" or "target_down".
  [[nodiscard]] std::string_view outcome() const;

  std::string destination;
  std::uint64_t sent = 0;  ///< Bytes.
  std::uint64_t files = 0;
  std::uint64_t removed = 0;
  std::vector<std::string> mended;
  std::vector<std::string> problems;  ///< Sentences.
  std::string down;                   ///< Why the store could not be reached.
};

/// Sends what the store lacks of the archive's record. It replaces or deletes a file there only as
/// the ledger says, or to mend it, and never sends one that fails its digest. Throws ArchiveBusy or
/// StorageError.
[[nodiscard]] Replication replicate(const std::filesystem::path& root, net::Store& store,
                                    const ReplicaOptions& options);

}  // namespace sitekeep::report
