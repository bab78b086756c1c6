#include "report/changes/reviewing/known_gaps.hpp"

#include <algorithm>
#include <limits>
#include <ranges>

#include "common/base/error.hpp"

namespace sitekeep::report {

KnownGaps::KnownGaps(storage::Snapshot snapshot) : snapshot_{std::move(snapshot)} {
  const auto withdrawn = snapshot_.abridged_ledger().withdrawn();
  for (const auto& entry : snapshot_.abridged_ledger().entries) {
    const auto* gap = entry.as<storage::action::KnownGap>();
    if (gap != nullptr && !withdrawn.contains(entry.sequence)) by_url_[gap->url].push_back(&entry);
  }
}

const storage::LedgerEntry* KnownGaps::entry_for(const storage::CaptureInfo& capture,
                                                 const storage::ManifestEntry& line) {
  if (!line.gap || line.offsite || !by_url_.contains(line.url)) return nullptr;
  for (const auto* entry : by_url_.at(line.url) | std::views::reverse) {
    const auto& gap = *entry->as<storage::action::KnownGap>();
    if (gap.cause == to_string(line.reason) && gap.status == line.status &&
        !was_answered(line, capture.sequence, sequence_at(*entry)))
      return entry;
  }
  return nullptr;
}

std::vector<storage::ManifestEntry> KnownGaps::lines_in(const storage::CaptureInfo& capture) {
  std::vector<storage::ManifestEntry> known;
  if (capture.counts.gaps == 0) return known;
  for (const auto& [url, entries] : by_url_) {
    for (auto& line : snapshot_.lines_of(capture, url)) {
      if (entry_for(capture, line) != nullptr) known.push_back(std::move(line));
    }
  }
  return known;
}

std::uint64_t KnownGaps::count_in(const storage::CaptureInfo& capture) {
  try {
    return std::min<std::uint64_t>(lines_in(capture).size(), capture.counts.gaps);
  } catch (const DamageError&) {
    return 0;
  }
}

std::set<std::string> KnownGaps::changed_in(const storage::CaptureInfo& capture) {
  std::set<std::string> urls;
  const auto* before = by_url_.empty() ? nullptr : crawl_before(snapshot_, capture);
  if (before == nullptr) return urls;
  for (const auto& known : lines_in(*before)) {
    for (const auto& line : snapshot_.lines_of(capture, known.url)) {
      if (line.gap && line.variant == known.variant && entry_for(capture, line) == nullptr)
        urls.insert(line.url);
    }
  }
  return urls;
}

bool KnownGaps::still_stands(const storage::CaptureInfo& capture,
                             const storage::ManifestEntry& line) {
  return line.gap && !line.offsite &&
         !was_answered(line, capture.sequence, std::numeric_limits<std::uint64_t>::max());
}

bool KnownGaps::was_answered(const storage::ManifestEntry& line, std::uint64_t one,
                             std::uint64_t other) {
  if (one == other) return false;
  const auto key = line.variant + ' ' + line.url;
  if (!answered_in_.contains(key)) {
    std::set<std::uint64_t> sequences;
    for (const auto& seen : snapshot_.sightings(line.url)) {
      const auto is_sound = [&](const auto& each) {
        return each.variant == line.variant && !each.gap;
      };
      if (!seen.capture->imported && !seen.entry.gap &&
          (line.variant.empty() ||
           std::ranges::any_of(snapshot_.lines_of(*seen.capture, line.url), is_sound)))
        sequences.insert(seen.capture->sequence);
    }
    answered_in_[key] = std::move(sequences);
  }
  const auto& sequences = answered_in_.at(key);
  const auto next = sequences.upper_bound(std::min(one, other));
  return next != sequences.end() && *next <= std::max(one, other);
}

/// Of the capture that was the newest when the entry was made.
std::uint64_t KnownGaps::sequence_at(const storage::LedgerEntry& entry) const {
  for (const auto* captures : {&snapshot_.captures(), &snapshot_.expired()}) {
    const auto found =
        std::ranges::find(*captures, entry.capture_digest, &storage::CaptureInfo::digest);
    if (found != captures->end()) return found->sequence;
  }
  return 0;
}

const storage::CaptureInfo* crawl_before(const storage::Snapshot& snapshot,
                                         const storage::CaptureInfo& capture) {
  for (const auto* each : snapshot.chain() | std::views::reverse) {
    if (each->sequence < capture.sequence && is_site_crawl(*each)) return each;
  }
  return nullptr;
}

}  // namespace sitekeep::report
