#include "storage/custody/removal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/error.hpp"
#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/formats/file_set.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/catalog/history_index.hpp"
#include "storage/catalog/run.hpp"
#include "storage/catalog/search_index.hpp"
#include "storage/checks/ledger_check.hpp"
#include "storage/record/history.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"
#include "storage/writer/latest_files.hpp"

namespace sitekeep::storage {

void to_json(nlohmann::json& json, const Extent& extent) { json = {extent.offset, extent.length}; }
void from_json(const nlohmann::json& json, Extent& extent) { extent = {json.at(0), json.at(1)}; }

namespace {

namespace fs = std::filesystem;

/// With the folders that this leaves empty, since their names are parts of an address.
void remove_with_folders(const Archive& archive, fs::path path) {
  if (!stays_inside(path.native())) return;
  fs::remove_all(archive.root() / path);
  std::error_code not_empty;
  for (path = path.parent_path(); path.has_parent_path(); path = path.parent_path())
    fs::remove(archive.root() / path, not_empty);
}

void restore_latest_file(const Archive& archive, const ManifestEntry& entry) {
  try {
    publish_file(archive, stage_file(archive, entry, nullptr, [&](const ByteSink& sink) {
                   read_content(archive, entry.content_record(), entry.sha256, sink);
                 }));
  } catch (const DamageError&) {
    return;  // For `verify` to name.
  }
}

/// The catalog commits last, so that a second try still knows which files were the latest.
void align_catalog_and_files(const Archive& archive, const LedgerEntry& entry) {
  auto catalog = open_catalog(archive.catalog());
  HistoryIndex index{catalog, &archive.removals()};
  index.update(archive);
  std::map<std::string, std::pair<std::string, std::string>> listed;  // Path and digest.
  HistoryIndex{catalog}.each_latest([&](const Latest& latest) {
    listed[entry_key(latest.entry)] = {latest.entry.path, latest.entry.sha256};
  });
  if (entry.action == action::kExpire || entry.address_too) index.index_afresh(archive);
  for (const auto& [key, file] : listed) {
    const auto now = index.latest(key);
    if (now && file == std::pair{now->entry.path, now->entry.sha256}) continue;
    remove_with_folders(archive, file.first);
    remove_with_folders(archive, redacted_path(file.first));
    if (now) restore_latest_file(archive, now->entry);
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
    if (path.starts_with("reports/.") && path.ends_with(".part")) fs::remove(archive.root() / path);
  }
}

void settle(const Archive& archive, const LedgerEntry& entry) {
  const auto folder = archive.capture(kept_folder(entry.sequence));
  const auto chores = nlohmann::json::from_cbor(read_file(folder / kUnsettledFile));
  confirm_lock(archive);
  for (const auto& [path, rewrite] : entry.rewritten) {
    const auto list = folder / replace_all(path, "/", ".");
    if (exists(list)) rename_over(list, archive.captures() / path);
  }
  for (const auto& [path, extents] : chores.at("fill").items()) {
    if (stays_inside(path)) fill_extents(archive.captures() / path, extents);
  }
  for (const std::string path : chores.at("remove")) remove_with_folders(archive, path);
  clear_leftovers(archive);
  remove_search_index(archive.search_index());  // FTS5 keeps deleted words in its file.
  // It tells only of the newest crawl, which a nightly expiry leaves.
  if (entry.action == action::kErase || History{archive}.captures().empty())
    fs::remove_all(archive.last_night());
  align_catalog_and_files(archive, entry);
  sync_file_system(archive.root());
  fs::remove(folder / kUnsettledFile);
  if (entry.kept.empty()) fs::remove(folder);
}

/// A run that died before its entry has left copies of records.
void remove_unclaimed_folders(const Archive& archive) {
  const auto& entries = archive.removals().ledger().entries;
  make_folders(archive.captures());
  for (const auto& item : fs::directory_iterator{archive.captures()}) {
    const auto name = item.path().filename().string();
    const auto claims = [&](const LedgerEntry& entry) {
      return kept_folder(entry.sequence) == name && !entry.kept.empty();
    };
    // A folder from beyond the ledger's end may be all that is left of an entry that was lost.
    if (name.starts_with("entry-") && name <= kept_folder(entries.size() + 1) &&
        std::ranges::none_of(entries, claims))
      fs::remove_all(item.path());
  }
}

bool holds_capture(const fs::path& report, const std::set<std::string>& capture_ids) {
  try {
    const auto zip = open_zip(report);
    const auto members = zip->members();
    for (std::size_t index = 0; index < members.size(); ++index) {
      const auto& member = members[index];
      if (!member.name.ends_with("/capture.json") || member.size > 64'000'000) continue;
      std::string json;
      zip->read(index, [&](std::string_view piece) { json += piece; });
      if (capture_ids.contains(parse_capture_info(json, report).id)) return true;
    }
    return false;
  } catch (const std::runtime_error&) {  // A damaged one may still hold much, so its name decides.
    return std::ranges::any_of(capture_ids, [&](const auto& id) {
      return report.filename().native().find(id) != std::string::npos;
    });
  }
}

}  // namespace

File lock_replicas(const Archive& archive) {
  make_folders(archive.replicas());
  auto lock = File::open_to_append(archive.replicas() / ".lock");
  if (lock.try_lock()) return lock;
  throw ArchiveBusy{
      fmt::format("{} is busy with a replication or a removal. Try again when that has ended.",
                  archive.root().string())};
}

Removal::Removal(const fs::path& root, std::string_view job)
    : lock_{Archive{root}, job},
      ledger_{root},
      replicas_{lock_replicas(archive())},
      finished_earlier_{settle_removals(archive())} {
  remove_unclaimed_folders(archive());
  auto catalog = open_catalog(archive().catalog());
  // It may rest on any record, and holds some that no manifest names yet.
  if (const auto run = unfinished_run(catalog); run && (run->warc_size > 0 || run->listed)) {
    throw ArchiveBusy{
        fmt::format("capture {} is unfinished. Run `sitekeep capture` to finish it, then {}.",
                    run->info.id, job)};
  }
  if (!History{archive()}.is_whole())
    throw DamageError{archive().captures(),
                      "its chain is damaged, so nothing is removed. Run `sitekeep verify`"};
}

fs::path Removal::folder() const {
  auto path = archive().capture(kept_folder(ledger_.next_sequence()));
  make_folders(path);
  return path;
}

LedgerEntry Removal::commit(LedgerEntry entry, const Chores& chores) {
  std::string bytes;  // Not JSON, since a file's name may be any bytes.
  nlohmann::json::to_cbor({{"fill", chores.fill}, {"remove", chores.remove}}, bytes);
  File::create(folder() / kUnsettledFile).write(bytes);
  sync_file_system(archive().root());
  confirm_lock(archive());
  entry = ledger_.append(std::move(entry));
  settle(archive(), entry);
  return entry;
}

std::uint64_t settle_removals(const Archive& archive) {
  std::uint64_t settled = 0;
  for (const auto& entry : archive.removals().ledger().entries) {
    if (!entry.removes() || is_settled(archive, entry)) continue;
    settle(archive, entry);
    settled = entry.sequence;
  }
  return settled;
}

std::vector<std::string> reports_holding(const Archive& archive,
                                         const std::set<std::string>& capture_ids) {
  auto reports = files_below(archive, archive.reports());
  std::erase_if(reports, [&](const std::string& path) {
    return !holds_capture(archive.root() / path, capture_ids);
  });
  return reports;
}

std::vector<std::string> files_below(const Archive& archive, const fs::path& folder) {
  std::vector<std::string> paths;
  if (!is_directory(folder)) return paths;
  for (const auto& item : fs::recursive_directory_iterator{folder}) {
    if (is_regular_file(item.symlink_status()))
      paths.push_back(item.path().lexically_relative(archive.root()));
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace sitekeep::storage
