#include "storage/writer/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <thread>

#include "common/base/error.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/catalog/run.hpp"
#include "storage/record/witnesses.hpp"
#include "storage/writer/catalog_rebuild.hpp"
#include "storage/writer/known_damage.hpp"
#include "storage/writer/pending_removal.hpp"
#include "storage/writer/why_kept.hpp"

namespace sitekeep::storage {
namespace {

/// Whoever adds to the ledger holds this lock alone, and those who publish share it.
File open_ledger_lock(const Archive& archive) {
  make_folders(archive.root() / kLedgerFolder);
  return File::open_to_append(archive.root() / kLedgerLock);
}

/// The shared lock, if it is free now and nothing was removed since the snapshot.
std::optional<File> lock_if_nothing_removed(const Snapshot& source) {
  try {
    if (source.archive().is_replica()) return std::nullopt;
    auto lock = open_ledger_lock(source.archive());
    if (!lock.try_lock_shared()) return std::nullopt;
    require_nothing_removed(source);
    return lock;
  } catch (const std::runtime_error&) {
    return std::nullopt;  // The archive may also be read-only.
  }
}

File wait_for_ledger(const Archive& archive, bool (File::*try_lock)()) {
  auto lock = open_ledger_lock(archive);
  for (int tenths = 0; !(lock.*try_lock)(); ++tenths) {
    if (tenths == 600)
      throw ArchiveBusy{
          fmt::format("{} is busy with an erasure or an expiry. Try again when that has ended.",
                      archive.root().string())};
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
  return lock;
}

void require_no_damage(const Archive& archive, const Ledger& ledger) {
  if (ledger.damage.empty()) return;
  const auto& [path, message] = *ledger.damage.begin();
  throw DamageError{archive.root() / path, message + ". Run `sitekeep verify`"};
}

/// Or else dropping the newest entry would lift a hold.
void require_no_lost_entry(const Snapshot& snapshot, const std::string& remembering_capture) {
  const auto& archive = snapshot.archive();
  if (!remembering_capture.empty()) {
    throw DamageError{
        archive.root() / kLedgerFolder,
        fmt::format(
            "has lost or altered the entry that capture {} refers to. Run `sitekeep verify`",
            remembering_capture)};
  }
  if (const auto lost = Ledger::lost_end(archive.root()); !lost.empty())
    throw DamageError{archive.root() / lost,
                      "was written, and is now gone or altered. Run `sitekeep verify`"};
  if (const auto replica = replica_sent_lost_entry(snapshot); !replica.empty()) {
    throw DamageError{
        archive.root() / kLedgerFolder,
        fmt::format("has lost or altered an entry that was replicated to {}. Run `sitekeep verify`",
                    replica)};
  }
}

void require_whole_ledger(const Snapshot& snapshot) {
  require_no_damage(snapshot.archive(), snapshot.ledger());
  require_no_lost_entry(snapshot, capture_with_lost_entry(snapshot));
}

void require_whole_captures(const Snapshot& snapshot) {
  if (snapshot.has_whole_chains()) return;
  throw DamageError{
      snapshot.archive().captures(),
      "a capture is damaged or missing, so nothing is removed. Run `sitekeep verify`"};
}

}  // namespace

std::optional<std::filesystem::path> replica_around(const std::filesystem::path& path) {
  for (auto folder = weakly_canonical(absolute(path)); folder.has_relative_path();
       folder = folder.parent_path()) {
    const Archive archive{folder};
    if (archive.is_replica()) return folder;
    if (exists(archive.catalog())) break;
  }
  return std::nullopt;
}

Writer::Writer(Archive archive) : archive_{std::move(archive)} {
  const auto replica = replica_around(archive_.root());
  if (!replica) return;
  throw Forbidden{fmt::format(
      "{} is a replica, and only `sitekeep replicate` may write into one. Use the "
      "original archive, or make a new one from this replica with `sitekeep restore --from`",
      replica->string())};
}

Writer::Writer(Archive archive, std::string_view job) : Writer{std::move(archive)} {
  require_known_format(archive_);
  job_ = job;
  archive_lock_.reset(new ArchiveLock{archive_, job});  // NOLINT(modernize-make-unique): private.
  Derived::remove_former_stores(archive_);
  unresumable_ = rebuild_old_catalog(*this);
  finished_earlier_ = finish_pending_removals(*this);
}

Snapshot Writer::lock_ledger() {
  if (!ledger_lock_) ledger_lock_ = wait_for_ledger(archive_, &File::try_lock);
  if (!locked_snapshot_) {
    const Snapshot snapshot{archive_};
    require_no_damage(archive_, snapshot.abridged_ledger());
    require_no_lost_entry(snapshot, capture_with_newly_lost_entry(snapshot));
    locked_snapshot_ = snapshot;
  }
  return *locked_snapshot_;
}

LedgerEntry Writer::append(LedgerEntry entry) {
  if (entry.removes()) throw std::logic_error{"a removal must pass why_kept()"};
  return write_entry(std::move(entry));
}

LedgerEntry Writer::write_entry(LedgerEntry entry) {
  const auto snapshot = lock_ledger();
  const auto& ledger = snapshot.abridged_ledger();
  entry.sequence = ledger.next_sequence();
  entry.at = format_time(current_time());
  entry.previous = ledger.digest();
  entry.shortcuts = ledger.next_shortcuts();
  snapshot.each_newest_first([&](const CaptureInfo& newest) {
    entry.capture_digest = newest.digest;
    return false;
  });
  entry = parse_ledger_entry(to_json(entry));
  AtomicFile file{archive_.root() / ledger_path(entry.sequence),
                  archive_.root() / kLedgerFolder / ".part"};
  file.write(entry.text);
  locked_snapshot_.reset();
  file.commit();
  sync_folder(archive_.root());
  note_end_of_ledger(entry);
  return entry;
}

void Writer::note_end_of_ledger(const LedgerEntry& newest) {
  try {
    ledger_lock_->truncate(0);
    ledger_lock_->write(Ledger::end_note(archive_.root(), newest));
  } catch (const StorageError&) {
    return;  // The entry stands. Without the note, readers list the folder.
  }
}

Snapshot Writer::lock_replicas() {
  make_folders(archive_.replicas());
  auto lock = File::open_to_append(archive_.replicas() / ".lock");
  if (!lock.try_lock())
    throw ArchiveBusy{
        fmt::format("{} is busy with a replication or a removal. Try again when that has ended.",
                    archive_.root().string())};
  replicas_lock_ = std::move(lock);
  return Snapshot{archive_};
}

void Writer::publish(const Snapshot& source, const std::function<void()>& commit) const {
  const auto lock = ledger_lock_ ? std::nullopt
                                 : std::optional{wait_for_ledger(archive_, &File::try_lock_shared)};
  require_nothing_removed(source);
  commit();
}

Derived Writer::derived(const Snapshot& source) {
  return {source, [source](const std::function<void()>& write) {
            const auto lock = lock_if_nothing_removed(source);
            if (lock) write();
            return lock.has_value();
          }};
}

void Writer::forget(Derived::Forget what) const {
  const auto write_at_once = [](const std::function<void()>& write) {
    write();
    return true;
  };
  Derived{Snapshot{archive_}, write_at_once}.forget(what);
}

Snapshot Writer::begin_removal() {
  auto snapshot = lock_ledger();
  require_whole_ledger(snapshot);
  if (!replicas_lock_) lock_replicas();
  confirm_lock(archive_);
  remove_unclaimed_folders(*this, snapshot.ledger());
  auto catalog = open_catalog(archive_.catalog());
  // It may rest on any record, and holds some that no manifest names yet.
  if (const auto run = unfinished_run(catalog); run && (run->warc_size > 0 || run->listed)) {
    throw ArchiveBusy{
        fmt::format("capture {} is unfinished. Run `sitekeep capture` to finish it, then {}.",
                    run->info.id, job_)};
  }
  require_whole_captures(snapshot);
  return snapshot;
}

std::filesystem::path Writer::removal_folder() {
  auto path = archive_.capture(kept_folder(lock_ledger().abridged_ledger().next_sequence()));
  make_folders(path);
  return path;
}

void Writer::require_current(const Removable& removable) {
  if (removable.ledger_digest() != lock_ledger().abridged_ledger().digest())
    throw ArchiveBusy{
        "another command added to the ledger meanwhile, so nothing was removed. Try again."};
}

LedgerEntry Writer::remove(const Removable& removable, LedgerEntry entry) {
  require_current(removable);
  note_pending_removal(*this, removal_folder(), removable);
  confirm_lock(archive_);
  entry = write_entry(std::move(entry));
  finish_pending_removals(*this);
  return entry;
}

void Writer::remove_reports(const Removable& removable) {
  require_current(removable);
  for (const auto& path : removable.items().reports) {
    if (std::error_code error; !std::filesystem::remove(archive_.root() / path, error) && error)
      throw StorageError{archive_.root() / path, "cannot remove: " + error.message()};
  }
}

void require_fit_for_removal(const Snapshot& snapshot) {
  require_whole_ledger(snapshot);
  require_whole_captures(snapshot);
}

void require_nothing_removed(const Snapshot& snapshot) {
  const auto& root = snapshot.archive().root();
  const auto next = snapshot.abridged_ledger().next_sequence();
  if (!exists(root / ledger_path(next))) return;
  for (const auto ledger = Ledger::read_abridged(root); const auto& entry : ledger.entries) {
    if (entry.sequence < next || !entry.removes()) continue;
    throw ArchiveBusy{
        fmt::format("entry {} of the ledger removed records while this command ran, so its result "
                    "was not kept. Run it again.",
                    entry.sequence)};
  }
}

}  // namespace sitekeep::storage
