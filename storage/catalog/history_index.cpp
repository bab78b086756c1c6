#include "storage/catalog/history_index.hpp"

#include <algorithm>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "storage/catalog/entry_row.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {
namespace {

Latest read_latest(const Row& row) {
  Latest latest{std::string{row.text(0)}, from_row(row.text(1))};
  if (!row.text(2).empty()) latest.absence = from_row(row.text(2));
  return latest;
}

}  // namespace

std::vector<std::string> HistoryIndex::update() {
  std::vector<std::string> problems;
  std::vector<CaptureInfo> infos;
  std::set<std::string> indexed;
  for (auto& capture : chain()) indexed.insert(std::move(capture.id));
  for (const auto& id : snapshot_.archive().begun_ids()) {
    if (indexed.contains(id) || !snapshot_.archive().is_finished(id)) continue;
    try {
      infos.push_back(snapshot_.read_facts(id));
      infos.back().id = id;
    } catch (const DamageError& error) {
      problems.emplace_back(error.what());
    }
  }
  std::ranges::stable_sort(infos, {}, &CaptureInfo::sequence);
  for (const auto& info : infos) {
    if (!index(info))
      problems.push_back(snapshot_.archive().manifest(info.id).string() +
                         ": the file is missing or has changed");
    remember({info.id, info.sequence, info.digest});
    catalog_.commit();
  }
  return problems;
}

void HistoryIndex::add(const CaptureInfo& capture, const EntrySource& entries) {
  entries([&](const ManifestEntry& entry) { index(capture, entry); });
  remember({capture.id, capture.sequence, capture.digest});
  catalog_.commit();
}

void HistoryIndex::index_afresh() {
  catalog_.change("DELETE FROM latest");
  for (const auto* capture : snapshot_.chain()) index(*capture);
}

bool HistoryIndex::index(const CaptureInfo& capture) {
  if (snapshot_.expiry_of(capture.id)) return true;
  try {
    snapshot_.exact().check_file(capture, "manifest.jsonl");
  } catch (const DamageError&) {
    return false;
  }
  read_manifest(snapshot_.archive().manifest(capture.id),
                [&](const ManifestEntry& entry) { index(capture, entry); });
  return true;
}

std::optional<Latest> HistoryIndex::without_removed(Latest latest) const {
  removals_of(snapshot_).apply(latest.entry);
  return is_erased(latest.entry) ? std::nullopt : std::optional{std::move(latest)};
}

void HistoryIndex::index(const CaptureInfo& capture, const ManifestEntry& entry) {
  const auto key = entry_key(entry);
  const bool replaces_all = entry.state == State::stored && !capture.imported;
  auto known = replaces_all ? std::nullopt : as_listed(key);
  if (!update_latest(known, capture.id, capture.imported.has_value(), entry)) return;
  catalog_.change(
      "INSERT INTO latest VALUES (?1, ?2, ?3, ?4) "
      "ON CONFLICT (url) DO UPDATE SET capture = ?2, line = ?3, absence = ?4",
      {key, known->capture, to_row(known->entry), known->absence ? to_row(*known->absence) : ""});
}

void HistoryIndex::remember(const ChainLink& capture) {
  catalog_.change("INSERT OR REPLACE INTO captures VALUES (?, ?, ?)",
                  {capture.id, static_cast<std::int64_t>(capture.sequence), capture.digest});
}

std::vector<ChainLink> HistoryIndex::chain() {
  std::vector<ChainLink> links;
  catalog_.query(
      "SELECT id, sequence, digest FROM captures ORDER BY sequence DESC", {}, [&](const Row& row) {
        links.push_back({std::string{row.text(0)}, static_cast<std::uint64_t>(row.integer(1)),
                         std::string{row.text(2)}});
      });
  return links;
}

ChainLink HistoryIndex::chain_end() {
  const auto links = chain();
  return links.empty() ? ChainLink{} : links.front();
}

std::string HistoryIndex::last_crawl() {
  std::optional<CaptureInfo> newest;
  for (const auto& [id, sequence, digest] : chain()) {
    try {
      auto info = snapshot_.read_facts(id);
      if (info.is_partial) continue;
      if (!info.imported) return id;
      if (!newest || site_time(info) > site_time(*newest)) newest = std::move(info);
    } catch (const StorageError&) {
      return id;
    }
  }
  return newest ? newest->id : "";
}

std::optional<Latest> HistoryIndex::as_listed(std::string_view url) {
  std::optional<Latest> found;
  catalog_.query("SELECT capture, line, absence FROM latest WHERE url = ?", {url},
                 [&](const Row& row) { found = read_latest(row); });
  return found;
}

std::optional<Latest> HistoryIndex::latest(std::string_view url) {
  auto found = as_listed(url);
  return found ? without_removed(*std::move(found)) : std::nullopt;
}

void HistoryIndex::each_as_listed(const std::function<void(const Latest&)>& visit) {
  catalog_.query("SELECT capture, line, absence FROM latest ORDER BY url", {},
                 [&](const Row& row) { visit(read_latest(row)); });
}

void HistoryIndex::each_latest(const std::function<void(const Latest&)>& visit) {
  each_as_listed([&](const Latest& listed) {
    if (const auto latest = without_removed(listed)) visit(*latest);
  });
}

void HistoryIndex::each_unmet(const std::function<void(const Latest&)>& visit) {
  catalog_.query(
      "SELECT capture, line, absence FROM latest "
      "WHERE NOT EXISTS (SELECT 1 FROM frontier WHERE frontier.url = latest.url) ORDER BY url",
      {}, [&](const Row& row) {
        if (const auto latest = without_removed(read_latest(row))) visit(*latest);
      });
}

}  // namespace sitekeep::storage
