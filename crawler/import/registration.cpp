#include "crawler/import/registration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_set>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/catalog/history_index.hpp"
#include "storage/custody/erasure_scan.hpp"
#include "storage/record/names.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/record/stored_bytes.hpp"
#include "storage/record/variants.hpp"
#include "storage/record/witnesses.hpp"
#include "storage/writer/archive_lock.hpp"
#include "storage/writer/capture_facts.hpp"
#include "storage/writer/latest_files.hpp"
#include "storage/writer/open_capture.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::ingest {
namespace {

/// Exists from before a capture is renamed into place until pages/ has its files.
std::filesystem::path publishing_mark(const storage::Archive& archive) {
  return archive.tmp() / "import-publishing";
}

std::string answer_key(const storage::ManifestEntry& entry) {
  return fmt::format("{} {} {}", storage::entry_key(entry), entry.fetched_at,
                     storage::content_key(entry));
}

std::string_view bare_host(const web::Url& url) {
  return url.hostname().substr(url.hostname().starts_with("www.") ? 4 : 0);
}

std::set<std::string, std::less<>> hosts_of(const std::vector<std::string>& urls) {
  std::set<std::string, std::less<>> hosts;
  for (const auto& text : urls) {
    if (const auto url = web::Url::parse(text)) hosts.emplace(bare_host(*url));
  }
  return hosts;
}

/// The archive's own seeds if the visit touches their hosts; else the page that it began with.
void place_on_site(ImportedVisit& visit, storage::CaptureInfo& info,
                   const storage::CaptureInfo& site) {
  const auto lies_on = [](const auto& hosts, const storage::ManifestEntry& entry) {
    return hosts.contains(bare_host(web::Url::parse(entry.url).value()));
  };
  const auto own_hosts = hosts_of(site.seeds);
  const auto own = std::ranges::find_if(
      visit.entries, [&](const auto& entry) { return lies_on(own_hosts, entry); });
  const bool told = !info.seeds.empty();
  if (!told) {
    const bool began_there =
        own == visit.entries.end() || lies_on(own_hosts, {.url = visit.first_url});
    info.seeds = {began_there ? visit.first_url : own->url};
  }
  const auto seed = web::Url::parse(info.seeds.front());
  info.site =
      own != visit.entries.end()
          ? site.site
          : storage::site_name(told && seed ? seed->href()
                                            : web::Url::parse(visit.first_url)->origin() + "/");
  if (own == visit.entries.end() && !own_hosts.empty()) {
    info.warnings.push_back(
        fmt::format("The input holds nothing of {}, which this archive is for. Check that "
                    "--archive names the right folder.",
                    site.site));
  }
  if (told) return;
  auto hosts = hosts_of(info.seeds);
  hosts.insert(own_hosts.begin(), own_hosts.end());
  for (auto& entry : visit.entries) entry.offsite = !lies_on(hosts, entry);
}

/// Takes what the ledger has erased out of the visits, and out of their records. Returns how many
/// URLs that were.
std::size_t strike_erased(const storage::Snapshot& snapshot, const storage::Archive& staging,
                          const std::string& id, std::vector<ImportedVisit>& visits) {
  std::set<std::string> urls;
  std::set<std::uint64_t> copies;
  const auto is_barred = [&](const auto& line) {
    return snapshot.erasure_of_url(line.url) != nullptr;
  };
  for (auto& visit : visits) {
    for (const auto& entry : visit.entries | std::views::filter(is_barred)) urls.insert(entry.url);
    for (const auto& file : visit.unadopted | std::views::filter(is_barred)) {
      urls.insert(file.url);
      copies.insert(file.record.offset);
    }
    std::erase_if(visit.entries, is_barred);
    std::erase_if(visit.unadopted, is_barred);
  }
  const auto file = fmt::format("{}/{}", id, kWarcName);
  if (urls.empty() || !exists(staging.captures() / file)) return urls.size();
  const storage::Snapshot staged{staging};
  std::vector<storage::Extent> extents;
  const storage::ErasureRequest barred{{urls.begin(), urls.end()}};
  for (const auto& record : scan_warc(staging.captures() / file, false, barred, {}).records)
    extents.push_back(record.extent);
  for (const auto offset : copies)
    extents.push_back({offset, read_record(staged, {file, offset}).end - offset});
  storage::fill_extents(staging.captures() / file, extents);
  return urls.size();
}

void write_capture_file(const std::filesystem::path& folder, const std::string& name,
                        const auto& lines, const auto& parse, storage::CaptureInfo& info) {
  AtomicFile file{folder / name, folder / "part"};
  Hasher hasher;
  for (const auto& line : lines) {
    const auto text = storage::to_json_line(line) + "\n";
    static_cast<void>(parse(text));  // Nothing is committed that could not be read again.
    hasher.update(text);
    file.write(text);
  }
  file.commit();
  info.files[name] = hasher.hex();
}

void write_capture(const storage::Archive& staging, const ImportedVisit& visit,
                   storage::CaptureInfo& info) {
  const auto folder = staging.capture(info.id);
  make_folders(folder);
  for (const auto& entry : visit.entries) info.counts.add(entry);
  write_capture_file(folder, "manifest.jsonl", visit.entries, storage::parse_manifest_line, info);
  write_capture_file(folder, "legacy.jsonl", visit.unadopted, storage::parse_legacy_line, info);
  if (exists(folder / kWarcName)) {
    info.files[std::string{kWarcName}] = sha256_of_file(folder / kWarcName);
  }
  info.imported->dated = !visit.started_at.empty();
  info.started_at = info.imported->dated ? visit.started_at : info.imported->at;
  info.finished_at = info.imported->dated ? visit.finished_at : info.imported->at;
  make_folders(staging.tmp());
  storage::write_capture_facts(staging, info, {}, [] {});
}

/// Writes to tmp/ each version that the catalog will take for its URL's latest.
std::vector<storage::StagedFile> stage_newest_files(const storage::Snapshot& snapshot,
                                                    const storage::Archive& staging,
                                                    storage::HistoryIndex& index,
                                                    const std::vector<ImportedVisit>& visits,
                                                    const Progress& progress) {
  std::map<std::string, const storage::ManifestEntry*> newest;
  for (const auto& visit : visits) {
    for (const auto& entry : visit.entries) {
      if (entry.state != storage::State::stored) continue;
      auto& best = newest[storage::entry_key(entry)];
      if (best == nullptr || storage::is_dated_after(entry, *best)) best = &entry;
    }
  }
  const storage::Snapshot staged{staging};
  std::vector<storage::StagedFile> files;
  for (const auto& item : newest) {
    progress.advance();
    const auto& entry = *item.second;
    const auto known = index.latest(item.first);
    if (auto next = known; !update_latest(next, "", true, entry)) continue;
    const auto& location = entry.content_record();
    const auto& home = exists(staging.captures() / location.file) ? staged : snapshot;
    files.push_back(storage::stage_file(
        snapshot, entry, known ? &known->entry : nullptr,
        [&](const auto& sink) { read_content(home, location, entry.sha256, sink); }));
  }
  return files;
}

/// All of them or, unless the process is killed, none.
void move_captures_in(const storage::Archive& archive, const storage::Archive& staging,
                      const std::vector<storage::CaptureInfo>& captures) {
  std::vector<std::string> moved;
  try {
    File::open_to_append(publishing_mark(archive)).sync();
    sync_file_system(archive.root());
    make_folders(archive.captures());
    for (const auto& capture : captures) {
      rename_over(staging.capture(capture.id), archive.capture(capture.id));
      moved.insert(moved.begin(), capture.id);
      sync_folder(archive.captures());
    }
  } catch (const StorageError&) {
    std::error_code ignored;
    for (const auto& id : moved) rename(archive.capture(id), staging.capture(id), ignored);
    remove(publishing_mark(archive), ignored);
    throw;
  }
}

void finish_publishing(const storage::Archive& archive) {
  sync_file_system(archive.root());
  remove(publishing_mark(archive));
}

}  // namespace

void prepare_for_import(const storage::Writer& writer) {
  const auto& archive = writer.archive();
  const storage::Snapshot snapshot{archive};
  if (const auto loss = loss_in_ledger(snapshot); !loss.empty()) {
    throw DamageError{archive.root(), loss +
                                          ". That may hide an erasure, so nothing is imported. "
                                          "Run `sitekeep verify`"};
  }
  if (!exists(archive.catalog())) return;
  auto catalog = storage::open_catalog(archive.catalog());
  const auto run = storage::unfinished_run(catalog);
  if (run && !archive.is_finished(run->info.id) && (run->warc_size > 0 || run->listed)) {
    throw storage::ArchiveBusy{
        fmt::format("capture {} is unfinished. Run `sitekeep capture` to finish it, then import.",
                    run->info.id)};
  }
  if (!exists(publishing_mark(archive))) return;
  storage::HistoryIndex index{catalog, snapshot};
  index.update();
  index.each_latest([&](const storage::Latest& latest) {
    const auto& entry = latest.entry;
    if (entry.source != storage::Source::import) return;
    try {
      storage::publish_file(writer,
                            storage::stage_file(snapshot, entry, nullptr, [&](const auto& sink) {
                              read_content(snapshot, entry.content_record(), entry.sha256, sink);
                            }));
    } catch (const DamageError&) {
      return;  // For `verify` to name.
    }
  });
  finish_publishing(archive);
}

std::vector<std::string> captures_holding(const storage::Snapshot& snapshot,
                                          const ImportedVisit& visit) {
  std::unordered_set<std::string> wanted;
  for (const auto& entry : visit.entries) {
    // Such a line only points to a file that is not adopted.
    if (entry.reason != Reason::not_get || visit.unadopted.empty())
      wanted.insert(answer_key(entry));
  }
  for (const auto& file : visit.unadopted) wanted.insert(file.sha256);

  std::vector<std::string> holders;
  for (const auto& capture : snapshot.captures() | std::views::reverse) {
    const bool overlaps = visit.started_at.empty() ? site_time(capture).empty()
                                                   : capture.started_at <= visit.finished_at &&
                                                         capture.finished_at >= visit.started_at;
    if (!overlaps || wanted.empty()) continue;
    const auto before = wanted.size();
    try {
      snapshot.exact().each_entry(capture, [&](const auto& entry) {
        wanted.erase(answer_key(entry));
        wanted.erase(entry.sha256);
      });
      for (const auto& file : snapshot.legacy_files(capture)) wanted.erase(file.sha256);
    } catch (const DamageError&) {
      continue;  // Then the import is the better copy.
    }
    if (wanted.size() < before) holders.push_back(capture.id);
  }
  return wanted.empty() ? holders : std::vector<std::string>{};
}

Registered register_visits(const storage::Writer& writer, const storage::Archive& staging,
                           const storage::CaptureInfo& info, std::vector<ImportedVisit> visits,
                           const Progress& progress) {
  const auto& archive = writer.archive();
  auto catalog = storage::open_catalog(archive.catalog());
  const storage::Snapshot snapshot{archive};
  storage::HistoryIndex index{catalog, snapshot};
  Registered registered{.warnings = index.update()};
  storage::CaptureInfo site;
  try {
    if (const auto id = index.last_crawl(); !id.empty()) site = snapshot.read_info(id);
  } catch (const StorageError& error) {
    registered.warnings.emplace_back(error.what());
  }

  if (const auto erased = strike_erased(snapshot, staging, info.id, visits); erased > 0)
    registered.warnings.push_back(
        fmt::format("The import leaves out {} that the ledger records as erased from this archive.",
                    format_count(erased, "URL")));
  auto end = index.chain_end();
  std::set<std::string> ids;
  for (auto& visit : visits) {
    auto& capture = registered.captures.emplace_back(info);
    if (!ids.empty()) {
      capture.id =
          archive.free_id(info.imported->at, [&](const auto& id) { return ids.contains(id); });
    }
    ids.insert(capture.id);
    capture.sequence = ++end.sequence;
    capture.previous = end.digest;
    capture.ledger = storage::Ledger::read_abridged(archive.root()).digest();
    place_on_site(visit, capture, site);
    write_capture(staging, visit, capture);
    end.digest = capture.digest;
  }
  const auto files = stage_newest_files(snapshot, staging, index, visits, progress);
  registered.newest_files = files.size();

  move_captures_in(archive, staging, registered.captures);
  try {
    for (const auto& file : files) {
      if (const auto moved = storage::publish_file(writer, file)) {
        registered.warnings.push_back(fmt::format(
            "{} matched no intact captured version, so it was moved to {}.", file.path, *moved));
      }
    }
    index.update();
    finish_publishing(archive);
  } catch (const StorageError& error) {
    registered.unfinished = error.what();
  }
  return registered;
}

}  // namespace sitekeep::ingest
