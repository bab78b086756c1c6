// How a Snapshot reads the lists of one capture.

#include <fmt/format.h>

#include <stdexcept>

#include "common/base/error.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::storage {

void read_list(const std::filesystem::path& path, const ByteSink& visit) {
  std::uint64_t number = 0;
  read_lines(path, [&](std::string_view line) {
    ++number;
    try {
      visit(line);
    } catch (const std::invalid_argument& error) {
      throw DamageError{path, fmt::format("line {} is damaged: {}", number, error.what())};
    }
  });
}

std::string Snapshot::file_for(const CaptureInfo& capture, const std::string& name) const {
  if (is_exact_ || name != "manifest.jsonl") return name;
  const std::string shown{kShownManifest};
  return capture.files.contains(shown) ? shown : name;
}

void Snapshot::apply(const CaptureInfo& capture, ManifestEntry& entry) const {
  removals_of(*this).apply(entry);
  if (is_exact_) return;
  if (is_page_picture(entry.variant) && warns_of_secret(capture, entry.url))
    note_secret(entry).in_body = true;
  if (entry.secret || !entry.warnings.empty()) entry = as_shown(std::move(entry));
}

void Snapshot::each_line(const CaptureInfo& capture, const std::string& name,
                         const ByteSink& visit) const {
  const bool is_optional = name != "manifest.jsonl" && !capture.digest.empty();
  if (is_optional && !capture.files.contains(name)) return;
  check_file(capture, name);
  read_list(archive().capture(capture.id) / file_for(capture, name), visit);
}

void Snapshot::copy_list(const CaptureInfo& capture, const std::string& name,
                         const ByteSink& sink) const {
  if (!is_kept_for_ever(name)) check_file(capture, name);
  const auto path = archive().capture(capture.id) / file_for(capture, name);
  if (!is_regular_file(path)) throw DamageError{path, "is missing from its capture"};
  File::open_to_read(path).read_all(sink);
}

void Snapshot::each_entry(const CaptureInfo& capture,
                          const std::function<void(ManifestEntry)>& visit) const {
  each_line(capture, "manifest.jsonl", [&](std::string_view line) {
    auto entry = parse_manifest_line(line);
    apply(capture, entry);
    visit(std::move(entry));
  });
}

std::vector<ManifestEntry> Snapshot::entries(const CaptureInfo& capture) const {
  // Growing by doubling would, for a moment, hold the entries twice.
  std::size_t lines = 0;
  each_line(capture, "manifest.jsonl", [&](std::string_view) { ++lines; });
  std::vector<ManifestEntry> entries;
  entries.reserve(lines);
  each_entry(capture, [&](ManifestEntry entry) {
    // A time is given room for 30 characters as it is read, and has 20.
    entry.fetched_at.shrink_to_fit();
    entry.downloaded_at.shrink_to_fit();
    entries.push_back(std::move(entry));
  });
  return entries;
}

std::vector<LegacyEntry> Snapshot::legacy_files(const CaptureInfo& capture) const {
  std::vector<LegacyEntry> files;
  each_line(capture, "legacy.jsonl", [&](std::string_view line) {
    removals_of(*this).apply(files.emplace_back(parse_legacy_line(line)));
  });
  return files;
}

void Snapshot::each_change(const CaptureInfo& capture,
                           const std::function<void(Change)>& visit) const {
  each_line(capture, "changes.jsonl", [&](std::string_view line) {
    auto change = parse_change_line(line);
    removals_of(*this).apply(change);
    const bool has_earlier = !is_exact_ && (change.before || change.screenshot);
    if (const auto* then = has_earlier ? this->capture(change.since) : nullptr;
        then && (warns_of_secret(*then, change.url) || warns_of_secret(*then, change.same_as)))
      withhold_earlier(change);
    visit(std::move(change));
  });
}

std::vector<Change> Snapshot::changes(const CaptureInfo& capture) const {
  std::vector<Change> changes;
  each_change(capture, [&](Change change) { changes.push_back(std::move(change)); });
  return changes;
}

std::map<std::string, HostFacts> Snapshot::hosts(const CaptureInfo& capture) const {
  auto hosts = capture.hosts;
  each_line(capture, std::string{kMoreHostsFile},
            [&](std::string_view line) { hosts.insert(parse_host_line(line)); });
  return hosts;
}

}  // namespace sitekeep::storage
