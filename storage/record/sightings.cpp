#include "storage/record/sightings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <span>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/variants.hpp"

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

/// The line that begins at `offset`, which then moves past it.
std::optional<ManifestEntry> take_entry(const File& manifest, std::uint64_t& offset) {
  const auto line = rest_of_line(manifest, offset);
  if (line.empty()) return std::nullopt;
  offset += line.size() + 1;
  try {
    return parse_manifest_line(line);
  } catch (const std::invalid_argument& error) {
    throw DamageError{manifest.path(), fmt::format("is damaged: {}", error.what())};
  }
}

/// Whether the line at `offset`, which then moves past it, is that of a URL before `url`. Most need
/// no parsing for that.
bool precedes(const File& manifest, std::uint64_t& offset, std::string_view url) {
  const auto line = rest_of_line(manifest, offset);
  if (const auto own = url_of_line(line)) {
    offset += line.size() + 1;
    return *own < url;
  }
  const auto entry = take_entry(manifest, offset);
  return entry && entry->url < url;
}

/// Visits the lines from `url` onwards as they were written, for as long as `visit` returns true.
void search_lines(const std::filesystem::path& path, std::string_view url,
                  const std::function<bool(ManifestEntry&)>& visit) {
  if (!exists(path)) throw DamageError{path, "is missing from its capture"};
  const auto manifest = File::open_to_read(path);
  std::uint64_t low = 0;  // Always the start of a line.
  for (auto high = manifest.size(); low < high;) {
    const auto middle = low + (high - low) / 2;
    auto offset = middle == low ? low : middle + rest_of_line(manifest, middle - 1).size();
    if (precedes(manifest, offset, url)) {
      low = offset;
    } else {
      high = middle;
    }
  }
  while (auto entry = take_entry(manifest, low)) {
    if (!visit(*entry)) return;
  }
}

bool is_sighting(const ManifestEntry& entry) {
  // A later crawl lists an erased address too, but has not asked for it.
  return entry.state == State::stored || shows_absence(entry) ||
         (is_erased_or_withheld(entry) && !entry.fetched_at.empty());
}

}  // namespace

Sighting sighting_in(const CaptureInfo& capture, ManifestEntry entry) {
  auto time = entry.fetched_at.empty() && !capture.imported ? capture.started_at : entry.fetched_at;
  return {&capture, std::move(entry), std::move(time)};
}

std::string seeming_answer(const Snapshot& snapshot, const CaptureInfo& capture,
                           std::string_view url) {
  std::string answer;
  search_lines(snapshot.archive().manifest(capture.id), url, [&](const ManifestEntry& entry) {
    if (entry.url == url) answer += entry.variant + ' ' + content_key(entry) + '\n';
    return entry.url == url;
  });
  return answer;
}

void Snapshot::search_manifest(const CaptureInfo& capture, std::string_view url,
                               const std::function<bool(const ManifestEntry&)>& visit) const {
  search_lines(archive().capture(capture.id) / file_for(capture, "manifest.jsonl"), url,
               [&](ManifestEntry& entry) {
                 apply(capture, entry);
                 return visit(entry);
               });
}

std::optional<ManifestEntry> Snapshot::own_line(const CaptureInfo& capture,
                                                std::string_view url) const {
  std::optional<ManifestEntry> found;
  search_manifest(capture, url, [&](const ManifestEntry& entry) {
    if (entry.url == url && is_own_line(entry)) found = entry;
    return !found && entry.url == url;
  });
  return found;
}

void Snapshot::each_from(const CaptureInfo& capture, std::string_view url,
                         const std::function<bool(const ManifestEntry&)>& visit) const {
  check_file(capture, "manifest.jsonl");
  search_manifest(capture, url, visit);
}

std::optional<ManifestEntry> Snapshot::find(const CaptureInfo& capture,
                                            std::string_view url) const {
  check_file(capture, "manifest.jsonl");
  return own_line(capture, url);
}

bool Snapshot::seems_to_list(const CaptureInfo& capture, std::string_view url) const {
  bool found = false;
  search_manifest(capture, url, [&](const ManifestEntry& entry) {
    found = entry.url == url;
    return false;
  });
  return found;
}

std::vector<ManifestEntry> Snapshot::lines_of(const CaptureInfo& capture,
                                              std::string_view url) const {
  std::vector<ManifestEntry> lines;
  each_from(capture, url, [&](const ManifestEntry& entry) {
    if (entry.url == url) lines.push_back(entry);
    return entry.url == url;
  });
  return lines;
}

std::vector<Sighting> Snapshot::sightings(std::string_view url) const {
  std::vector<Sighting> found;
  std::set<std::string> digests;
  std::string last_answer;
  for (const auto* capture : chain()) {
    try {
      auto entry = own_line(*capture, url);
      auto answer = entry ? content_key(*entry) : "";
      if (answer != last_answer || capture->digest.empty() || capture == &captures().back()) {
        check_file(*capture, "manifest.jsonl");
      }
      last_answer = std::move(answer);
      if (!entry || !is_sighting(*entry)) continue;
      if (!digests.insert(entry->sha256).second && is_from_cache(*entry)) continue;
      // It only repeats an answer, and counts only if the capture that got that is gone.
      if (is_carried_redirect(*entry) && !found.empty() &&
          found.back().entry.fetched_at == entry->fetched_at)
        continue;
      const bool dated = !entry->fetched_at.empty();
      const bool by_date = capture->imported || (dated && is_from_cache(*entry));
      const auto follows = [&](const Sighting& other) {
        return !by_date || is_dated_after(*entry, other.entry);
      };
      const auto place = std::ranges::find_if(std::views::reverse(found), follows).base();
      found.insert(place, sighting_in(*capture, *std::move(entry)));
    } catch (const DamageError&) {
      note_damaged(*capture);
    }
  }
  return found;
}

std::optional<Sighting> Snapshot::last_sighting(std::string_view url,
                                                const CaptureInfo& until) const {
  check_file(until, "manifest.jsonl");
  for (const auto& capture : std::span{captures().data(), &until + 1} | std::views::reverse) {
    auto entry = own_line(capture, url);
    if (!entry || !is_sighting(*entry)) continue;
    check_file(capture, "manifest.jsonl");

    return sighting_in(capture, *std::move(entry));
  }
  return std::nullopt;
}

std::optional<Sighting> Snapshot::last_sighting(std::string_view url,
                                                std::string_view moment) const {
  // What was imported or reused stands at its own date, and not at its capture's.
  if (std::ranges::any_of(
          captures(), [](const auto& each) { return each.imported || each.counts.reused > 0; })) {
    const auto all = sightings(url);
    const auto* found = sighting_at(all, moment);
    return found == nullptr ? std::nullopt : std::optional{*found};
  }
  for (const auto* until = capture_at(moment); until != nullptr;) {
    auto found = last_sighting(url, *until);
    if (!found || found->time <= moment) return found;
    until = found->capture == captures().data() ? nullptr : found->capture - 1;
  }
  return std::nullopt;
}

std::optional<Latest> Snapshot::last_fetched(std::string_view url) const {
  for (const auto& capture : captures() | std::views::reverse) {
    try {
      auto entry = own_line(capture, url);
      if (!entry || !is_sighting(*entry) || is_from_cache(*entry)) continue;
      check_file(capture, "manifest.jsonl");
      if (entry->state != State::stored) break;
      return Latest{capture.id, std::move(*entry)};
    } catch (const DamageError&) {
      note_damaged(capture);
    }
  }
  return std::nullopt;
}

const Sighting* sighting_at(const std::vector<Sighting>& sightings, std::string_view moment) {
  for (const auto& sighting : sightings | std::views::reverse) {
    if (!sighting.time.empty() && sighting.time <= moment) return &sighting;
  }
  return nullptr;
}

}  // namespace sitekeep::storage
