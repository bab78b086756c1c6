#include "storage/history.hpp"

#include <algorithm>
#include <set>

#include "storage/digest.hpp"
#include "storage/error.hpp"
#include "storage/variants.hpp"

namespace sitekeep::storage {
namespace {

Latest read_latest(const Row& row) {
  Latest latest{std::string{row.text(0)}, parse_manifest_line(row.text(1))};
  if (!row.text(2).empty()) latest.absence = parse_manifest_line(row.text(2));
  return latest;
}

}  // namespace

bool is_from_cache(const ManifestEntry& entry) {
  return entry.state == State::stored &&
         (entry.source == Source::cache || entry.source == Source::legacy);
}

std::string content_key(const ManifestEntry& entry) {
  if (entry.state == State::stored) return entry.sha256;
  return std::to_string(entry.status) + " " + entry.location;
}

bool shows_absence(const ManifestEntry& entry) {
  return entry.state == State::redirect ||
         (entry.state == State::http_error && (entry.status == 401 || entry.status == 403 ||
                                               entry.status == 404 || entry.status == 410));
}

bool is_newer_import(const ManifestEntry& imported, const ManifestEntry& known) {
  const bool rival = known.state == State::stored && known.source == Source::import;
  if (imported.fetched_at.empty() || (known.fetched_at.empty() && !rival)) return false;
  return rival ? imported.fetched_at >= known.fetched_at : imported.fetched_at > known.fetched_at;
}

std::vector<std::string> History::update(const Archive& archive) {
  std::vector<std::string> problems;
  std::vector<CaptureInfo> infos;
  std::set<std::string> indexed;
  catalog_.query("SELECT id FROM captures", {},
                 [&](const Row& row) { indexed.emplace(row.text(0)); });
  for (const auto& id : archive.begun_ids()) {
    if (indexed.contains(id) || !archive.is_finished(id)) continue;
    try {
      infos.push_back(archive.read_info(id));
      infos.back().id = id;
    } catch (const DamageError& error) {
      problems.emplace_back(error.what());
    }
  }
  std::ranges::stable_sort(infos, {}, &CaptureInfo::sequence);
  for (auto& info : infos) {
    const auto manifest = archive.manifest(info.id);
    if (std::filesystem::exists(manifest) &&
        sha256_of_file(manifest) == info.files["manifest.jsonl"]) {
      read_manifest(manifest, [&](const ManifestEntry& entry) {
        info.imported ? index_import(info.id, entry) : index(info.id, entry);
      });
    } else {
      problems.push_back(manifest.string() + ": the file is missing or has changed");
    }
    catalog_.change("INSERT INTO captures VALUES (?, ?, ?)",
                    {info.id, static_cast<std::int64_t>(info.sequence), info.digest});
    catalog_.commit();
  }
  return problems;
}

void History::index(const std::string& capture, const ManifestEntry& entry) {
  const bool stored = entry.state == State::stored;
  if (!stored && !shows_absence(entry)) return;
  const auto key = entry_key(entry);
  const auto content = content_key(entry);
  std::int64_t version = 0;
  bool same = false;
  catalog_.query(
      "SELECT version, content FROM latest JOIN versions ON id = version WHERE latest.url = ?",
      {key}, [&](const Row& row) {
        version = row.integer(0);
        same = row.text(1) == content;
      });
  if (version == 0 && !stored) return;

  const auto line = to_json_line(entry);
  if (same) {
    catalog_.change(
        "UPDATE versions SET last_capture = ?, last_seen = max(last_seen, ?) WHERE id = ?",
        {capture, entry.fetched_at, version});
  } else {
    catalog_.change("INSERT INTO versions VALUES (NULL, ?1, ?2, ?3, ?4, ?3, ?4, ?5)",
                    {key, content, capture, entry.fetched_at, line});
    version = catalog_.integer("SELECT last_insert_rowid()");
  }
  if (stored) {
    catalog_.change(
        "INSERT INTO latest VALUES (?1, ?2, ?3, '', ?4) "
        "ON CONFLICT (url) DO UPDATE SET capture = ?2, line = ?3, absence = '', version = ?4",
        {key, capture, line, version});
  } else {
    catalog_.change("UPDATE latest SET absence = ?, version = ? WHERE url = ?",
                    {line, version, key});
  }
}

void History::index_import(const std::string& capture, const ManifestEntry& entry) {
  const auto key = entry_key(entry);
  const auto known = latest(key);
  if (known && !is_newer_import(entry, known->entry)) return;
  if (!known || !known->absence || is_newer_import(entry, *known->absence)) {
    index(capture, entry);
  } else if (entry.state == State::stored) {
    // The last version before the URL went.
    catalog_.change("UPDATE latest SET capture = ?, line = ? WHERE url = ?",
                    {capture, to_json_line(entry), key});
  }
}

std::string History::last_crawl(const Archive& archive) {
  std::vector<std::string> ids;
  catalog_.query("SELECT id FROM captures ORDER BY sequence DESC", {},
                 [&](const Row& row) { ids.emplace_back(row.text(0)); });
  std::optional<CaptureInfo> newest;
  for (const auto& id : ids) {
    try {
      auto info = archive.read_info(id);
      if (!info.imported) return id;
      if (!newest || site_time(info) > site_time(*newest)) newest = std::move(info);
    } catch (const StorageError&) {
      return id;
    }
  }
  return newest ? newest->id : "";
}

History::ChainEnd History::chain_end() {
  ChainEnd end;
  catalog_.query("SELECT id, sequence, digest FROM captures ORDER BY sequence DESC LIMIT 1", {},
                 [&](const Row& row) {
                   end = {std::string{row.text(0)}, static_cast<std::uint64_t>(row.integer(1)),
                          std::string{row.text(2)}};
                 });
  return end;
}

std::optional<Latest> History::latest(std::string_view url) {
  std::optional<Latest> found;
  catalog_.query("SELECT capture, line, absence FROM latest WHERE url = ?", {url},
                 [&](const Row& row) { found = read_latest(row); });
  return found;
}

std::optional<Latest> History::last_fetched(std::string_view url) {
  std::optional<Latest> found;
  catalog_.query("SELECT last_capture, line, '' FROM versions WHERE url = ? ORDER BY id", {url},
                 [&](const Row& row) {
                   auto version = read_latest(row);
                   if (version.entry.state != State::stored) {
                     found.reset();
                   } else if (!is_from_cache(version.entry)) {
                     found = std::move(version);
                   }
                 });
  return found;
}

void History::each_latest(const std::function<void(const Latest&)>& visit) {
  catalog_.query("SELECT capture, line, absence FROM latest ORDER BY url", {},
                 [&](const Row& row) { visit(read_latest(row)); });
}

}  // namespace sitekeep::storage
