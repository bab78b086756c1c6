#include "storage/record/witnesses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "storage/record/database.hpp"

namespace sitekeep::storage {
namespace {

/// Null if the file is absent or damaged, or lacks the key.
nlohmann::json field_of_note(const std::filesystem::path& path, const char* key) {
  if (!is_regular_file(path)) return {};
  try {
    return nlohmann::json::parse(read_file(path)).at(key);
  } catch (const nlohmann::json::exception&) {
    return {};
  } catch (const StorageError&) {
    return {};
  }
}

std::string text_in_note(const std::filesystem::path& path, const char* key) {
  const auto field = field_of_note(path, key);
  return field.is_string() ? field.get<std::string>() : "";
}

struct CatalogMemory {
  std::map<std::string, std::string> digests;  ///< Of the finished captures, by id.
  std::string running;                         ///< The facts of the unfinished one, as JSON.
};

/// A writer may hold the catalog for minutes, and a killed one leaves a journal that a reader must
/// not play back. The file is then read as it lies. That is safe, since even an uncommitted row is
/// written after its capture.json.
CatalogMemory ask_catalog(const Archive& archive) {
  if (!is_regular_file(archive.catalog())) return {};
  for (const auto* parameters : {"mode=ro", "mode=ro&immutable=1"}) {
    try {
      Database catalog{database_uri(archive.catalog(), parameters),
                       {.longest_wait = std::chrono::milliseconds{250}}};
      CatalogMemory memory;
      catalog.query("SELECT id, digest FROM captures", {}, [&](const Row& row) {
        if (is_capture_id(row.text(0))) memory.digests.emplace(row.text(0), row.text(1));
      });
      catalog.query("SELECT info FROM run", {},
                    [&](const Row& row) { memory.running = row.text(0); });
      return memory;
    } catch (const StorageError&) {
      continue;  // `verify` names a damaged catalog.
    }
  }
  return {};
}

bool has_capture_with_digest(const Snapshot& snapshot, const std::string& digest) {
  bool found = false;
  snapshot.each_newest_first([&](const CaptureInfo& capture) {
    found = capture.digest == digest;
    return !found;
  });
  return found || std::ranges::count(snapshot.expired(), digest, &CaptureInfo::digest) > 0;
}

/// The catalog may be ahead of the snapshot, so it is compared with the folders as they are now.
std::vector<std::string> lost_by_catalog(const Snapshot& snapshot) {
  std::vector<std::string> ids;
  for (const auto& [id, digest] : ask_catalog(snapshot.archive()).digests) {
    // If the digest is there under another name, the catalog is what is damaged.
    if (!snapshot.archive().is_finished(id) && !has_capture_with_digest(snapshot, digest))
      ids.push_back(id);
  }
  return ids;
}

/// An entry made since the newest capture that remembers a capture which is not there, or null.
const LedgerEntry* entry_after_lost_capture(const Snapshot& snapshot) {
  std::string remembered;
  snapshot.each_newest_first([&](const CaptureInfo& newest) {
    remembered = newest.ledger;
    return false;
  });
  for (const auto& entry : snapshot.abridged_ledger().entries | std::views::reverse) {
    if (entry.digest == remembered) break;
    if (!entry.capture_digest.empty() && !has_capture_with_digest(snapshot, entry.capture_digest))
      return &entry;
  }
  return nullptr;
}

bool lacks_remembered_entry(const Snapshot& snapshot) {
  if (fits_newest_capture(snapshot)) return false;
  // The abridged ledger may only have left it out.
  const auto& ledger = snapshot.ledger();
  bool lacks = false;
  snapshot.each_newest_first([&](const CaptureInfo& newest) {
    lacks = std::ranges::count(ledger.entries, newest.ledger, &LedgerEntry::digest) == 0;
    return false;
  });
  // A capture that has ended since the ledger was read may remember a later entry.
  return lacks && !exists(snapshot.archive().root() / ledger_path(ledger.next_sequence()));
}

bool is_ledger_entry(std::string_view path) { return path.starts_with(kLedgerFolder); }

bool is_link_of_a_chain(std::string_view path) {
  return is_ledger_entry(path) || path.ends_with("/capture.json");
}

/// Links reach a replica in no fixed order, so only its index tells what it should hold by now.
std::vector<std::string> lost_from_replica(const Archive& archive,
                                           bool (*counts)(std::string_view)) {
  std::vector<std::string> losses;
  const auto files = field_of_note(archive.root() / kReplicaIndex, "files");
  for (const auto& file : files.items()) {
    const auto& path = file.key();
    if (std::error_code error; counts(path) && !exists(archive.root() / path, error))
      losses.push_back(fmt::format("the replica's index lists {}, which is gone", path));
  }
  return losses;
}

}  // namespace

std::vector<std::string> witnessed_losses(const Snapshot& snapshot) {
  const auto& archive = snapshot.archive();
  if (archive.is_replica()) return lost_from_replica(archive, is_link_of_a_chain);
  std::vector<std::string> losses;
  if (const auto ids = lost_by_catalog(snapshot); !ids.empty()) {
    losses.push_back(ids.size() == 1
                         ? fmt::format("the catalog lists capture {}, which is gone", ids.front())
                         : fmt::format("the catalog lists {} captures that are gone, from {} to {}",
                                       ids.size(), ids.front(), ids.back()));
  } else if (const auto* entry = entry_after_lost_capture(snapshot)) {
    losses.push_back(fmt::format(
        "entry {} of the ledger refers to a capture that is gone or altered", entry->sequence));
  }
  if (auto loss = loss_in_ledger(snapshot); !loss.empty()) losses.push_back(std::move(loss));
  return losses;
}

std::string loss_in_ledger(const Snapshot& snapshot) {
  const auto& damage = snapshot.abridged_ledger().damage;
  if (damage.empty()) return loss_at_ledger_end(snapshot);
  return fmt::format("{} {}", damage.begin()->first, damage.begin()->second);
}

std::string loss_at_ledger_end(const Snapshot& snapshot) {
  const auto& archive = snapshot.archive();
  if (archive.is_replica()) {
    const auto losses = lost_from_replica(archive, is_ledger_entry);
    return losses.empty() ? "" : losses.front();
  }
  if (const auto lost = Ledger::lost_end(archive.root()); !lost.empty())
    return lost + " was written, and is now gone or altered";
  if (lacks_remembered_entry(snapshot))
    return "the ledger lacks the entry that the newest capture refers to";
  const auto replica = replica_sent_lost_entry(snapshot);
  return replica.empty() ? "" : "the ledger lacks an entry that was replicated to " + replica;
}

std::string replica_sent_lost_entry(const Snapshot& snapshot) {
  // While the note in the lock holds, it is the later witness, and far cheaper to ask.
  if (snapshot.abridged_ledger().is_as_left) return {};
  const auto& archive = snapshot.archive();
  const auto lacks = [](const Ledger& ledger, const std::string& digest) {
    return std::ranges::count(ledger.entries, digest, &LedgerEntry::digest) == 0;
  };
  for (const auto& name : files_below(archive, archive.replicas())) {
    if (!name.ends_with(".json")) continue;
    const auto digest = text_in_note(archive.root() / name, "ledger_digest");
    // The note may be newer than the snapshot, so the ledger is read again.
    if (!digest.empty() && lacks(snapshot.abridged_ledger(), digest) &&
        lacks(Ledger::read(archive.root()), digest))
      return text_in_note(archive.root() / name, "destination");
  }
  return {};
}

bool fits_newest_capture(const Snapshot& snapshot) {
  const auto& entries = snapshot.abridged_ledger().entries;
  bool fits = true;
  snapshot.each_newest_first([&](const CaptureInfo& newest) {
    fits = newest.ledger.empty() ||
           std::ranges::count(entries, newest.ledger, &LedgerEntry::digest) > 0 ||
           (snapshot.abridged_ledger().whole_from > 1 &&
            entries.back().capture_digest == newest.digest);
    return false;
  });
  return fits;
}

bool is_just_ending(const Archive& archive, const std::string& id) {
  const auto memory = ask_catalog(archive);
  const bool is_running = memory.running.find(fmt::format("\"{}\"", id)) != std::string::npos;
  return (is_running && !memory.digests.contains(id)) || archive.is_finished(id);
}

std::string noted_damage(const Archive& archive) {
  return text_in_note(archive.root() / kDamageNote, "damage");
}

}  // namespace sitekeep::storage
