#include "storage/record/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <span>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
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
  constexpr std::string_view kStart = R"({"url":")";
  const auto line = rest_of_line(manifest, offset);
  const auto end = line.find_first_of("\"\\", kStart.size());
  if (!line.starts_with(kStart) || end == std::string::npos || line[end] != '"') {
    const auto entry = take_entry(manifest, offset);
    return entry && entry->url < url;
  }
  offset += line.size() + 1;
  return std::string_view{line}.substr(kStart.size(), end - kStart.size()) < url;
}

/// Puts `item` after the last one that it `follows`.
template <typename Item>
void insert_in_order(std::vector<Item>& items, Item item, const auto& follows) {
  const auto last = std::find_if(items.rbegin(), items.rend(),
                                 [&](const Item& other) { return follows(item, other); });
  items.insert(last.base(), std::move(item));
}

bool is_sighting(const ManifestEntry& entry) {
  // A later crawl lists an erased address too, but has not asked for it.
  return entry.state == State::stored || shows_absence(entry) ||
         (is_erased(entry) && !entry.fetched_at.empty());
}

std::string start_in_id(std::string_view id) {
  return fmt::format("{}-{}-{}:{}:{}Z", id.substr(0, 4), id.substr(4, 2), id.substr(6, 5),
                     id.substr(11, 2), id.substr(13, 2));
}

}  // namespace

History::History(const Archive& archive) : archive_{archive} {
  std::vector<CaptureInfo> written;
  for (const auto& id : archive.begun_ids()) {
    if (!archive.is_finished(id)) {
      if (exists(archive.manifest(id)) && exists(archive.capture(id) / "legacy.jsonl"))
        unclosed_.insert(id);
      continue;
    }
    unclosed_.clear();  // The chain tells of those.
    try {
      written.push_back(archive.read_info(id));
      written.back().id = id;
    } catch (const DamageError&) {
      const auto sequence = written.empty() ? 0 : written.back().sequence;
      written.push_back({.id = id, .started_at = start_in_id(id), .sequence = sequence});
      damaged_.insert(id);
    }
  }
  std::ranges::stable_sort(written, {}, &CaptureInfo::sequence);

  std::vector<std::size_t> order;
  for (std::size_t place = 0; place < written.size(); ++place) {
    const auto& capture = written[place];
    const auto before = place == 0 ? "" : written[place - 1].digest;
    const bool can_tell = !capture.digest.empty() && (place == 0 || !before.empty());
    if (can_tell && capture.previous != before) breaks_.insert(capture.id);
    if (archive.removals().expiry_of(capture.id)) {
      expired_.push_back(capture);
      continue;
    }
    insert_in_order(order, place, [&](std::size_t, std::size_t other) {
      const auto since = site_time(written[other]);
      return !capture.imported ||
             (written[other].imported ? site_time(capture) >= since : site_time(capture) > since);
    });
  }
  chain_.resize(written.size());
  captures_.reserve(written.size());
  for (const auto place : order) chain_[place] = &captures_.emplace_back(std::move(written[place]));
  std::erase(chain_, nullptr);
}

const CaptureInfo* History::capture_at(std::string_view moment) const {
  for (const auto& capture : captures_ | std::views::reverse) {
    if (!site_time(capture).empty() && capture.started_at <= moment) return &capture;
  }
  return nullptr;
}

const CaptureInfo* History::expired_by(const CaptureInfo* found, std::string_view moment) const {
  for (const auto& capture : expired_ | std::views::reverse) {
    const auto time = site_time(capture);
    const bool is_later = found == nullptr || std::pair{time, capture.sequence} >
                                                  std::pair{site_time(*found), found->sequence};
    if (!time.empty() && time <= moment && is_later) return &capture;
  }
  return nullptr;
}

std::string History::superseded_by(const CaptureInfo& capture) const {
  const auto found = std::ranges::find_if(captures_, [&](const CaptureInfo& other) {
    return other.imported && std::ranges::count(other.imported->supersedes, capture.id) > 0;
  });
  return found == captures_.end() ? "" : found->id;
}

std::filesystem::path History::checked_file(const CaptureInfo& capture, const std::string& name) {
  const auto folder = archive_.capture(capture.id);
  auto path = folder / name;
  if (const std::scoped_lock lock{mutex_}; checked_.contains(path)) return path;
  const auto listed = capture.files.find(name);
  if (listed == capture.files.end()) throw DamageError{folder / "capture.json", "is damaged"};
  if (!exists(path)) throw DamageError{path, "is missing from its capture"};
  if (sha256_of_file(path) != listed->second) {
    throw DamageError{path, "is damaged: it does not match its SHA-256 in capture.json"};
  }
  const std::scoped_lock lock{mutex_};
  checked_.insert(path);
  return path;
}

void History::each_from(const CaptureInfo& capture, std::string_view url,
                        const std::function<bool(const ManifestEntry&)>& visit) const {
  const auto path = archive_.manifest(capture.id);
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
    archive_.removals().apply(*entry);
    if (!visit(*entry)) return;
  }
}

std::vector<ManifestEntry> History::lines_of(const CaptureInfo& capture,
                                             std::string_view url) const {
  std::vector<ManifestEntry> lines;
  each_from(capture, url, [&](const ManifestEntry& entry) {
    if (entry.url == url) lines.push_back(entry);
    return entry.url == url;
  });
  return lines;
}

std::optional<ManifestEntry> History::find(const CaptureInfo& capture, std::string_view url) const {
  std::optional<ManifestEntry> found;
  each_from(capture, url, [&](const ManifestEntry& entry) {
    if (entry.url == url && is_own_line(entry)) found = entry;
    return !found && entry.url == url;
  });
  return found;
}

std::vector<Sighting> History::sightings(std::string_view url) {
  std::vector<Sighting> found;
  std::set<std::string> digests;
  std::string last_answer;
  for (const auto* capture : chain_) {
    try {
      auto entry = find(*capture, url);
      auto answer = entry ? content_key(*entry) : "";
      if (answer != last_answer || capture->digest.empty() || capture == &captures_.back()) {
        checked_file(*capture, "manifest.jsonl");
      }
      last_answer = std::move(answer);
      if (!entry || !is_sighting(*entry)) continue;
      if (!digests.insert(entry->sha256).second && is_from_cache(*entry)) continue;
      const bool dated = !entry->fetched_at.empty();
      const bool by_date = capture->imported || (dated && is_from_cache(*entry));
      auto time = dated || by_date ? entry->fetched_at : capture->started_at;
      insert_in_order(found, {capture, std::move(*entry), std::move(time)},
                      [&](const Sighting& sighting, const Sighting& other) {
                        return !by_date || is_dated_after(sighting.entry, other.entry);
                      });
    } catch (const DamageError&) {
      note_damaged(*capture);
    }
  }
  return found;
}

std::optional<Sighting> History::last_sighting(std::string_view url, const CaptureInfo& until) {
  checked_file(until, "manifest.jsonl");
  for (const auto& capture : std::span{captures_.data(), &until + 1} | std::views::reverse) {
    auto entry = find(capture, url);
    if (!entry || !is_sighting(*entry)) continue;
    checked_file(capture, "manifest.jsonl");
    auto time =
        entry->fetched_at.empty() && !capture.imported ? capture.started_at : entry->fetched_at;
    return Sighting{&capture, *std::move(entry), std::move(time)};
  }
  return std::nullopt;
}

std::optional<Sighting> History::last_sighting(std::string_view url, std::string_view moment) {
  // What was imported or reused stands at its own date, and not at its capture's.
  if (std::ranges::any_of(
          captures_, [](const auto& each) { return each.imported || each.counts.reused > 0; })) {
    const auto all = sightings(url);
    const auto* found = sighting_at(all, moment);
    return found == nullptr ? std::nullopt : std::optional{*found};
  }
  for (const auto* until = capture_at(moment); until != nullptr;) {
    auto found = last_sighting(url, *until);
    if (!found || found->time <= moment) return found;
    until = found->capture == captures_.data() ? nullptr : found->capture - 1;
  }
  return std::nullopt;
}

std::optional<Latest> History::last_fetched(std::string_view url) {
  for (const auto& capture : captures_ | std::views::reverse) {
    try {
      auto entry = find(capture, url);
      if (!entry || !is_sighting(*entry) || is_from_cache(*entry)) continue;
      checked_file(capture, "manifest.jsonl");
      if (entry->state != State::stored) break;
      return Latest{capture.id, std::move(*entry)};
    } catch (const DamageError&) {
      note_damaged(capture);
    }
  }
  return std::nullopt;
}

std::set<std::string> History::damaged() const {
  const std::scoped_lock lock{mutex_};
  return damaged_;
}

void History::note_damaged(const CaptureInfo& capture) {
  const std::scoped_lock lock{mutex_};
  damaged_.insert(capture.id);
}

const Sighting* sighting_at(const std::vector<Sighting>& sightings, std::string_view moment) {
  for (const auto& sighting : sightings | std::views::reverse) {
    if (!sighting.time.empty() && sighting.time <= moment) return &sighting;
  }
  return nullptr;
}

}  // namespace sitekeep::storage
