#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "common/base/calendar_period.hpp"
#include "common/base/retry.hpp"
#include "common/net/destinations/destination.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::storage {

struct ReplicaOptions {
  bool check = false;  ///< Read every file back, and mend what differs.
  RetryPolicy retry;
  /// The least time for which a capture's files are locked. An empty one ends the locking. Without
  /// any, the replica goes on as it was last told.
  std::optional<CalendarPeriod> lock_period;
  bool is_compliance = false;
  Progress progress;
};

struct Replication {
  /// "replicated", "nothing_to_send", "failed" or "target_down".
  [[nodiscard]] std::string_view outcome() const;

  std::string destination;
  std::uint64_t sent = 0;  ///< Bytes.
  std::uint64_t files = 0;
  std::uint64_t removed = 0;
  std::uint64_t read_back = 0;  ///< Files of earlier runs that were read again, and are sound.
  std::vector<std::string> mended;
  std::vector<std::string> problems;  ///< Sentences.
  std::vector<std::string> notes;     ///< Sentences on what the operator should know.
  std::string down;                   ///< Why the store could not be reached.
};

/// Sends what the store lacks of the archive's record. It changes nothing there if the archive is
/// known to be damaged, or if the two histories differ. It replaces or deletes a file only as the
/// ledger says, or to mend it. Throws ArchiveBusy, Forbidden or StorageError.
[[nodiscard]] Replication replicate(const Archive& archive, net::Store& store,
                                    const ReplicaOptions& options);

/// Looks at the store as replicate() does first, and writes nothing on either side. Returns why
/// the two histories differ, or an empty text. Throws net::RemoteError or DamagedIndex.
[[nodiscard]] std::string obstacle_to_replicating(const Snapshot& snapshot, net::Store& store);

/// The path of an entry that was replicated to the store, and that the archive's ledger lacks or
/// has otherwise. Empty if there is none. Throws as obstacle_to_replicating() does.
[[nodiscard]] std::string entry_only_in_replica(const Archive& archive, net::Store& store);

/// Runs `action` with retries. Returns the store's words if it refuses, and throws net::RemoteError
/// if it stays down.
[[nodiscard]] std::optional<std::string> refusal_of(const ReplicaOptions& options,
                                                    const std::function<void()>& action);

}  // namespace sitekeep::storage
