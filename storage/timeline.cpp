#include "storage/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "storage/digest.hpp"
#include "storage/error.hpp"
#include "storage/history.hpp"
#include "storage/variants.hpp"

namespace sitekeep::storage {
namespace {

/// From `offset` up to the next newline, without it.
std::string rest_of_line(const File& file, std::uint64_t offset) {
  std::string line;
  std::array<char, 2048> buffer{};
  while (const auto size = file.read_at(offset + line.size(), buffer.data(), buffer.size())) {
    const std::string_view piece{buffer.data(), size};
    const auto end = piece.find('\n');
    line += piece.substr(0, end);
    if (end != std::string_view::npos) break;
  }
  return line;
}

/// The first line that begins at `offset` or later.
std::optional<ManifestEntry> entry_from(const File& manifest, std::uint64_t offset) {
  if (offset > 0) offset += rest_of_line(manifest, offset - 1).size();
  const auto line = rest_of_line(manifest, offset);
  if (line.empty()) return std::nullopt;
  try {
    return parse_manifest_line(line);
  } catch (const std::invalid_argument& error) {
    throw DamageError{manifest.path(), fmt::format("is damaged: {}", error.what())};
  }
}

std::string start_in_id(std::string_view id) {
  return fmt::format("{}-{}-{}:{}:{}Z", id.substr(0, 4), id.substr(4, 2), id.substr(6, 5),
                     id.substr(11, 2), id.substr(13, 2));
}

}  // namespace

Timeline::Timeline(const Archive& archive) : archive_{archive} {
  for (const auto& id : archive.finished_ids()) {
    try {
      captures_.push_back(archive.read_info(id));
      captures_.back().id = id;
    } catch (const DamageError&) {
      captures_.push_back({.id = id, .started_at = start_in_id(id)});
      damaged_.insert(id);
    }
  }
  std::optional<std::string> expected{""};  // Unknown after a damaged capture.
  for (const auto& capture : captures_) {
    if (capture.digest.empty()) {
      expected.reset();
      continue;
    }
    if (expected && capture.previous != *expected) breaks_.insert(capture.id);
    expected = capture.digest;
  }
  // Crawls keep their order, even if the clock was set back between them.
  const auto imports = std::ranges::stable_partition(
      captures_, [](const CaptureInfo& capture) { return !capture.imported; });
  for (auto moved = imports.begin(); moved != imports.end(); ++moved) {
    const auto place = std::find_if(captures_.begin(), moved, [&](const CaptureInfo& capture) {
      return capture.imported ? site_time(capture) > site_time(*moved)
                              : site_time(capture) >= site_time(*moved);
    });
    std::rotate(place, moved, moved + 1);
  }
}

std::string Timeline::superseded_by(const CaptureInfo& capture) const {
  const auto found = std::ranges::find_if(captures_, [&](const CaptureInfo& other) {
    return other.imported && std::ranges::count(other.imported->supersedes, capture.id) > 0;
  });
  return found == captures_.end() ? "" : found->id;
}

std::filesystem::path Timeline::checked_file(const CaptureInfo& capture, const std::string& name) {
  const auto folder = archive_.capture(capture.id);
  auto path = folder / name;
  if (checked_.contains(path)) return path;
  const auto listed = capture.files.find(name);
  if (listed == capture.files.end()) throw DamageError{folder / "capture.json", "is damaged"};
  if (!exists(path)) throw DamageError{path, "is missing from its capture"};
  if (sha256_of_file(path) != listed->second) {
    throw DamageError{path, "is damaged: it does not match its SHA-256 in capture.json"};
  }
  checked_.insert(path);
  return path;
}

std::optional<ManifestEntry> Timeline::find(const CaptureInfo& capture,
                                            std::string_view url) const {
  const auto path = archive_.manifest(capture.id);
  if (!exists(path)) throw DamageError{path, "is missing from its capture"};
  const auto manifest = File::open_to_read(path);
  std::uint64_t low = 0;
  for (auto high = manifest.size(); low < high;) {
    const auto middle = low + (high - low) / 2;
    const auto entry = entry_from(manifest, middle);
    if (entry && entry->url == url && is_own_line(*entry)) return entry;
    if (entry && entry->url < url) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return std::nullopt;
}

std::vector<Sighting> Timeline::sightings(std::string_view url) {
  std::vector<Sighting> found;
  std::set<std::string> digests;
  std::string last_answer;
  for (const auto& capture : captures_) {
    try {
      auto entry = find(capture, url);
      auto answer = entry ? content_key(*entry) : "";
      if (answer != last_answer || capture.digest.empty() || &capture == &captures_.back()) {
        checked_file(capture, "manifest.jsonl");
      }
      last_answer = std::move(answer);
      if (!entry || (entry->state != State::stored && !shows_absence(*entry))) continue;
      if (!digests.insert(entry->sha256).second && is_from_cache(*entry)) continue;
      auto time =
          entry->fetched_at.empty() && !capture.imported ? capture.started_at : entry->fetched_at;
      found.push_back({&capture, std::move(*entry), std::move(time)});
    } catch (const DamageError&) {
      damaged_.insert(capture.id);
    }
  }
  // Ties fall as in is_newer_import, so that the last one is the file in pages/.
  std::ranges::stable_sort(found, {}, [](const Sighting& sighting) {
    const auto& capture = *sighting.capture;
    const auto place = sighting.time.empty() ? ~capture.sequence : capture.sequence;
    return std::tuple{std::string_view{sighting.time}, !capture.imported,
                      capture.imported ? place : 0};
  });
  return found;
}

}  // namespace sitekeep::storage
