#pragma once

#include "common/base/file.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::storage {

/// The right to add to the ledger, which is apart from the ArchiveLock: a hold need not wait for a
/// capture.
class LedgerWriter {
 public:
  /// Waits for an erasure or an expiry to end. Throws ArchiveBusy after a minute, DamageError if
  /// the ledger is damaged, or StorageError.
  explicit LedgerWriter(const std::filesystem::path& root);

  /// With the ledger as it is now. An append() ends the life of the reference.
  [[nodiscard]] const Archive& archive() const { return archive_; }
  [[nodiscard]] std::uint64_t next_sequence() const {
    return archive_.removals().ledger().entries.size() + 1;
  }

  /// Sets the entry's number, time and digests, and returns it once it is durable.
  LedgerEntry append(LedgerEntry entry);

 private:
  File lock_;
  Archive archive_;
};

}  // namespace sitekeep::storage
