#include "storage/writer/pending_removal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/catalog/history_index.hpp"
#include "storage/record/removals.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"
#include "storage/writer/latest_files.hpp"
#include "storage/writer/report_names.hpp"

namespace sitekeep::storage {

void to_json(nlohmann::json& json, const Extent& extent) { json = {extent.offset, extent.length}; }
void from_json(const nlohmann::json& json, Extent& extent) { extent = {json.at(0), json.at(1)}; }

namespace {

namespace fs = std::filesystem;

constexpr std::string_view kUnsettledFile = "unsettled";

/// With the folders that this leaves empty, since their names are parts of an address.
void remove_with_folders(const Archive& archive, fs::path path) {
  if (!stays_inside(path.native())) return;
  fs::remove_all(archive.root() / path);
  std::error_code not_empty;
  for (path = path.parent_path(); path.has_parent_path(); path = path.parent_path())
    fs::remove(archive.root() / path, not_empty);
}

void restore_latest_file(const Writer& writer, const Snapshot& snapshot,
                         const ManifestEntry& entry) {
  try {
    publish_file(writer, stage_file(snapshot, entry, nullptr, [&](const ByteSink& sink) {
                   read_content(snapshot, entry.content_record(), entry.sha256, sink);
                 }));
  } catch (const DamageError&) {
    return;  // For `verify` to name.
  }
}

/// The catalog commits last, so that a second try still knows which files were the latest.
void align_catalog_and_files(const Writer& writer, const Snapshot& snapshot,
                             const LedgerEntry& entry) {
  const auto& archive = writer.archive();
  auto catalog = open_catalog(archive.catalog());
  HistoryIndex index{catalog, snapshot};
  index.update();
  std::map<std::string, std::pair<std::string, std::string>> listed;  // Path and digest.
  index.each_as_listed([&](const Latest& latest) {
    listed[entry_key(latest.entry)] = {latest.entry.path, latest.entry.sha256};
  });
  const auto* erase = entry.as<action::Erase>();
  if (erase == nullptr || erase->address_too) index.index_afresh();
  for (const auto& [key, file] : listed) {
    const auto now = index.latest(key);
    if (now && file == std::pair{now->entry.path, now->entry.sha256}) continue;
    remove_with_folders(archive, file.first);
    for (const bool is_extracted : {false, true})
      remove_with_folders(archive, redacted_path(file.first, is_extracted));
    if (now) restore_latest_file(writer, snapshot, now->entry);
  }
  catalog.commit();
  catalog.run_script("VACUUM");
}

void clear_leftovers(const Archive& archive) {
  for (const auto& path : files_below(archive, archive.tmp())) {
    if (!path.ends_with(".holder") && path != "tmp/import-publishing")
      remove_with_folders(archive, path);
  }
  for (const auto& path : files_below(archive, archive.reports())) {
    if (is_half_packed_report(path)) fs::remove(archive.root() / path);
  }
}

void settle(const Writer& writer, const Snapshot& snapshot, const LedgerEntry& entry) {
  const auto& archive = writer.archive();
  const auto* erase = entry.as<action::Erase>();
  const auto folder = archive.capture(kept_folder(entry.sequence));
  const auto note = nlohmann::json::from_cbor(read_file(folder / kUnsettledFile));
  confirm_lock(archive);
  for (const auto& [path, rewrite] :
       erase != nullptr ? erase->rewritten : decltype(erase->rewritten){}) {
    const auto list = folder / replace_all(path, "/", ".");
    if (exists(list)) rename_over(list, archive.captures() / path);
  }
  for (const auto& [path, extents] : note.at("fill").items()) {
    if (stays_inside(path)) fill_extents(archive.captures() / path, extents);
  }
  const auto strays = note.value("strays", std::map<std::string, std::vector<Extent>>{});
  for (const auto& [path, extents] : strays) {
    if (stays_inside(path) && exists(archive.root() / path))
      fill_extents(archive.root() / path, extents);
  }
  for (const std::string path : note.at("remove")) remove_with_folders(archive, path);
  clear_leftovers(archive);
  writer.forget(erase != nullptr ? Derived::Forget::everything : Derived::Forget::what_expired);
  align_catalog_and_files(writer, snapshot, entry);
  sync_file_system(archive.root());
  fs::remove(folder / kUnsettledFile);
  if (entry.kept().empty()) fs::remove(folder);
}

}  // namespace

void note_pending_removal(const Writer& writer, const fs::path& folder,
                          const Removable& removable) {
  const auto& archive = writer.archive();
  const auto& items = removable.items();
  std::map<std::string, std::vector<Extent>> fill;
  for (const auto& [listed, record] : items.records) fill[record.file].push_back(record.extent);
  auto remove = items.files;
  remove.insert(items.reports.begin(), items.reports.end());
  for (const auto* folders : {&items.captures, &items.kept_folders}) {
    for (const auto& name : *folders) {
      for (const auto& path : files_below(archive, archive.capture(name))) {
        if (!is_kept_for_ever(path)) remove.insert(path);
      }
    }
  }
  std::string bytes;  // Not JSON, since a file's name may be any bytes.
  nlohmann::json::to_cbor({{"fill", fill}, {"strays", items.stray_records}, {"remove", remove}},
                          bytes);
  File::create(folder / kUnsettledFile).write(bytes);
  sync_file_system(archive.root());
}

std::uint64_t finish_pending_removals(const Writer& writer) {
  const Snapshot snapshot{writer.archive()};
  std::uint64_t finished = 0;
  for (const auto& entry : snapshot.abridged_ledger().entries) {
    if (!entry.removes() || is_settled(writer.archive(), entry)) continue;
    settle(writer, snapshot, entry);
    finished = entry.sequence;
  }
  return finished;
}

bool is_settled(const Archive& archive, const LedgerEntry& entry) {
  return !exists(archive.capture(kept_folder(entry.sequence)) / kUnsettledFile);
}

void remove_unclaimed_folders(const Writer& writer, const Ledger& ledger) {
  const auto& archive = writer.archive();
  const auto& entries = ledger.entries;
  make_folders(archive.captures());
  for (const auto& item : fs::directory_iterator{archive.captures()}) {
    const auto name = item.path().filename().string();
    const auto claims = [&](const LedgerEntry& entry) {
      return kept_folder(entry.sequence) == name && !entry.kept().empty();
    };
    // A folder from beyond the ledger's end may be all that is left of an entry that was lost.
    if (name.starts_with("entry-") && name <= kept_folder(entries.size() + 1) &&
        std::ranges::none_of(entries, claims))
      fs::remove_all(item.path());
  }
}

}  // namespace sitekeep::storage
