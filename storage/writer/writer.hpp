#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/file.hpp"
#include "storage/derived/derived.hpp"
#include "storage/record/retention.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/writer/archive_lock.hpp"

namespace sitekeep::storage {

class Removable;

/// The only way to write to an archive: whatever changes one takes a Writer. It owns the locks,
/// which last until its destruction.
///
/// Not thread-safe, apart from publish(). Any call may throw ArchiveBusy or StorageError.
class Writer {
 public:
  /// For the ledger, the outbox, reports and notes, none of which waits for a capture. Touches
  /// nothing yet. Throws Forbidden if the archive is a replica, or would lie in one.
  explicit Writer(Archive archive);
  /// Also for the captures, the catalog and the latest files. Creates the archive if need be, keeps
  /// other such writers out, and finishes any removal that was interrupted. `job` tells others what
  /// is at work, as "capture".
  Writer(Archive archive, std::string_view job);

  [[nodiscard]] const Archive& archive() const { return archive_; }
  /// The entry whose interrupted removal the constructor has finished, or 0.
  [[nodiscard]] std::uint64_t finished_earlier() const { return finished_earlier_; }

  /// The unfinished capture that the constructor could not keep for resuming, since it had to
  /// rebuild an old catalog. Otherwise empty.
  [[nodiscard]] const std::string& unresumable() const { return unresumable_; }

  /// Keeps others from adding to the ledger, so that the snapshot stays true for a decision. Waits
  /// up to a minute for an erasure or an expiry to end. Throws DamageError if the abridged ledger
  /// is damaged, or has lost its end.
  Snapshot lock_ledger();
  /// Locks the ledger, and sets the entry's number, time and digests. Returns it once it is
  /// durable. An entry that removes something goes through remove().
  LedgerEntry append(LedgerEntry entry);

  /// Keeps replications and removals apart, so that no file is rewritten while it is being sent.
  Snapshot lock_replicas();

  /// Calls `commit`, which gives a report or the like its name, unless something was removed since
  /// `source` was taken. Then it throws as require_nothing_removed() does. No removal can begin
  /// meanwhile.
  void publish(const Snapshot& source, const std::function<void()>& commit) const;

  /// What is derived from the archive, for whoever reads `source`. It publishes as publish() does,
  /// but skips where that would wait or throw, and in a replica.
  [[nodiscard]] static Derived derived(const Snapshot& source);
  /// The one way to forget what was derived. It goes by the ledger as it is now.
  void forget(Derived::Forget what) const;

  // An erasure or an expiry, for a writer with a `job`.

  /// Takes the other locks, and returns the snapshot to plan on. Throws ArchiveBusy if a capture is
  /// unfinished, and DamageError if either chain is broken. It reads both whole.
  Snapshot begin_removal();
  /// For the files that the next entry keeps, and for each list that it rewrites, as "<id>.<name>".
  [[nodiscard]] std::filesystem::path removal_folder();
  /// The entry is durable first and the removal follows, so after a crash the next writer finishes
  /// it.
  LedgerEntry remove(const Removable& removable, LedgerEntry entry);

  /// Deletes the reports in `removable`. That needs no entry, since they can be packed again.
  void remove_reports(const Removable& removable);

 private:
  LedgerEntry write_entry(LedgerEntry entry);
  void note_end_of_ledger(const LedgerEntry& newest);
  /// Throws unless the gate saw the ledger as it is now.
  void require_current(const Removable& removable);

  Archive archive_;
  std::string job_;
  std::unique_ptr<ArchiveLock> archive_lock_;
  std::optional<File> ledger_lock_;
  std::optional<Snapshot> locked_snapshot_;  ///< Until the ledger grows.
  std::optional<File> replicas_lock_;
  std::uint64_t finished_earlier_ = 0;
  std::string unresumable_;
};

/// Throws ArchiveBusy if an erasure or an expiry has entered the ledger since the snapshot was
/// taken. What was made from the snapshot may then hold what is gone.
void require_nothing_removed(const Snapshot& snapshot);

/// The replica that the path is, or lies in. An archive in between is a place of its own.
[[nodiscard]] std::optional<std::filesystem::path> replica_around(
    const std::filesystem::path& path);

/// For a preview of a removal: throws the DamageError that Writer::begin_removal() would.
void require_fit_for_removal(const Snapshot& snapshot);

}  // namespace sitekeep::storage
