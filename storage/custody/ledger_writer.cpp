#include "storage/custody/ledger_writer.hpp"

#include <fmt/format.h>

#include <thread>

#include "common/base/error.hpp"
#include "common/base/timestamp.hpp"
#include "storage/record/history.hpp"
#include "storage/writer/archive_lock.hpp"

namespace sitekeep::storage {
namespace {

File take_ledger_lock(const std::filesystem::path& folder) {
  make_folders(folder);
  auto lock = File::open_to_append(folder / ".lock");
  for (int tenths = 0; !lock.try_lock(); ++tenths) {
    if (tenths == 600)
      throw ArchiveBusy{
          fmt::format("{} is busy with an erasure or an expiry. Try again when that has ended.",
                      folder.string())};
    std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
  return lock;
}

}  // namespace

LedgerWriter::LedgerWriter(const std::filesystem::path& root)
    : lock_{take_ledger_lock(root / kLedgerFolder)}, archive_{root} {
  const auto& ledger = archive_.removals().ledger();
  if (!ledger.damage.empty()) {
    const auto& [path, message] = *ledger.damage.begin();
    throw DamageError{root / path, message + ". Run `sitekeep verify`"};
  }
  // Or else dropping the newest entry would lift a hold.
  for (const History history{archive_}; const auto* capture : history.chain()) {
    if (!capture->ledger.empty() &&
        std::ranges::count(ledger.entries, capture->ledger, &LedgerEntry::digest) == 0)
      throw DamageError{
          root / kLedgerFolder,
          fmt::format(
              "has lost or altered the entry that capture {} remembers. Run `sitekeep verify`",
              capture->id)};
  }
}

LedgerEntry LedgerWriter::append(LedgerEntry entry) {
  entry.sequence = next_sequence();
  entry.at = format_time(current_time());
  entry.previous = archive_.removals().ledger().digest();
  if (const History history{archive_}; !history.chain().empty())
    entry.capture_digest = history.chain().back()->digest;
  const auto json = to_json(entry);
  entry = parse_ledger_entry(json);
  AtomicFile file{archive_.root() / ledger_path(entry.sequence),
                  archive_.root() / kLedgerFolder / ".part"};
  file.write(json);
  file.commit();
  sync_folder(archive_.root());
  archive_ = Archive{archive_.root()};
  return entry;
}

}  // namespace sitekeep::storage
