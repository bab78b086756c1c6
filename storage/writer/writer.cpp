#include "storage/writer/writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <stdexcept>
#include <thread>

#include "common/base/error.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/catalog/run.hpp"
#include "storage/writer/catalog_rebuild.hpp"
#include "storage/writer/pending_removal.hpp"
#include "storage/writer/why_kept.hpp"

namespace sitekeep::storage {
namespace {

/// Whoever adds to the ledger holds this lock alone, and those who publish share it.
File open_ledger_lock(const Archive& archive) {
  const auto folder = archive.root() / kLedgerFolder;
  make_folders(folder);
  return File::open_to_append(folder / ".lock");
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

void require_whole_ledger(const Snapshot& snapshot) {
  const auto& ledger = snapshot.ledger();
  const auto& root = snapshot.archive().root();
  if (!ledger.damage.empty()) {
    const auto& [path, message] = *ledger.damage.begin();
    throw DamageError{root / path, message + ". Run `sitekeep verify`"};
  }
  // Or else dropping the newest entry would lift a hold.
  std::set<std::string_view> digests{""};
  for (const auto& entry : ledger.entries) digests.insert(entry.digest);
  for (const auto* capture : snapshot.chain()) {
    if (digests.contains(capture->ledger)) continue;
    throw DamageError{
        root / kLedgerFolder,
        fmt::format(
            "has lost or altered the entry that capture {} remembers. Run `sitekeep verify`",
            capture->id)};
  }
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
    require_whole_ledger(snapshot);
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
  entry.sequence = snapshot.ledger().next_sequence();
  entry.at = format_time(current_time());
  entry.previous = snapshot.ledger().digest();
  if (!snapshot.chain().empty()) entry.capture_digest = snapshot.chain().back()->digest;
  entry = parse_ledger_entry(to_json(entry));
  AtomicFile file{archive_.root() / ledger_path(entry.sequence),
                  archive_.root() / kLedgerFolder / ".part"};
  file.write(entry.text);
  locked_snapshot_.reset();
  file.commit();
  sync_folder(archive_.root());
  return entry;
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
  if (!snapshot.is_whole())
    throw DamageError{archive_.captures(),
                      "its chain is damaged, so nothing is removed. Run `sitekeep verify`"};
  return snapshot;
}

std::filesystem::path Writer::removal_folder() {
  auto path = archive_.capture(kept_folder(lock_ledger().ledger().next_sequence()));
  make_folders(path);
  return path;
}

void Writer::require_current(const Removable& removable) {
  if (removable.ledger_digest() != lock_ledger().ledger().digest())
    throw ArchiveBusy{"the ledger has grown meanwhile, so nothing was removed. Try again."};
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

void require_nothing_removed(const Snapshot& snapshot) {
  const auto& root = snapshot.archive().root();
  const auto next = snapshot.ledger().next_sequence();
  if (!exists(root / ledger_path(next))) return;
  for (const auto ledger = Ledger::read(root); const auto& entry : ledger.entries) {
    if (entry.sequence < next || !entry.removes()) continue;
    throw ArchiveBusy{
        fmt::format("entry {} of the ledger removed records while this command ran, so its result "
                    "was not kept. Run it again.",
                    entry.sequence)};
  }
}

}  // namespace sitekeep::storage
