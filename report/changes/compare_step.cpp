#include "report/changes/compare_step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "common/base/error.hpp"
#include "common/base/sorted_spool.hpp"
#include "common/base/text.hpp"
#include "report/changes/change_finder.hpp"
#include "report/changes/noise/proposals.hpp"
#include "report/changes/reviewing/known_gaps.hpp"
#include "report/changes/secret_changes.hpp"
#include "storage/record/partial_captures.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

/// The past as the next capture is compared with it. The index answers for nearly every URL.
class KnownPast {
 public:
  KnownPast(const storage::Snapshot& snapshot, storage::HistoryIndex& index)
      : snapshot_{snapshot}, index_{index}, last_crawl_{index.last_crawl()} {}

  Baseline baseline() {
    return {last_crawl_, [this](const std::string& key) { return find(key); },
            [this](const auto& visit) { index_.each_latest(visit); },
            [this](const storage::Latest& known) {
              return storage::standing_of(snapshot_, last_crawl_, known);
            }};
  }

  /// Whether the last crawl left this URL out for the same reason, and so has said so already.
  bool was_mentioned(const Change& change) {
    if (change.kind != ChangeKind::unchecked || change.since == last_crawl_) return false;
    const auto* last = snapshot_.capture(last_crawl_);
    try {
      const auto line = last == nullptr ? std::nullopt : snapshot_.find(*last, change.url);
      return line && line->state == storage::State::skipped && !line->gap &&
             line->message == change.message;
    } catch (const DamageError&) {
      return false;
    }
  }

  /// The lines of the last crawl for what it found changed. None if they cannot be read.
  std::vector<Change> last_changes() const {
    try {
      auto changes = snapshot_.changes(snapshot_.read_info(last_crawl_));
      std::erase_if(changes,
                    [](const Change& change) { return change.kind != ChangeKind::changed; });
      return changes;
    } catch (const StorageError&) {
      return {};
    }
  }

  /// The places that the captures so far have reported as varying.
  std::set<std::string> reported_places() const {
    try {
      if (last_crawl_.empty()) return {};
      const auto newest = snapshot_.read_info(index_.chain_end().id);
      return (newest.is_partial ? newest : snapshot_.read_info(last_crawl_)).varying.reported;
    } catch (const StorageError&) {
      return {};  // They are reported once more.
    }
  }

 private:
  std::optional<storage::Latest> find(const std::string& key) {
    auto known = index_.latest(key);
    if (!known || known->absence) return known;
    if (storage::is_from_cache(known->entry)) {
      // A copy from a cache would hide what the site has changed since it was last asked.
      auto fetched = snapshot_.last_fetched(key);
      if (fetched && fetched->entry.sha256 != known->entry.sha256) return fetched;
    }
    // A DOM from before a change that a plain capture has reported would report it again.
    const bool old_dom =
        known->entry.variant == storage::kDomVariant && known->capture != last_crawl_;
    return old_dom && has_changed_since(*known) ? std::nullopt : known;
  }

  bool has_changed_since(const storage::Latest& known) {
    for (const auto* capture : snapshot_.chain() | std::views::reverse) {
      if (capture->id == known.capture) break;
      if (capture->imported || capture->digest.empty()) continue;
      const auto [urls, is_new] = changed_urls_.try_emplace(capture);
      try {
        for (const auto& change : is_new ? snapshot_.changes(*capture) : std::vector<Change>{}) {
          if (change.kind == ChangeKind::changed) urls->second.insert(change.url);
        }
      } catch (const DamageError&) {
        continue;  // Twice is better than never.
      }
      if (urls->second.contains(known.entry.url)) return true;
    }
    return false;
  }

  const storage::Snapshot& snapshot_;
  storage::HistoryIndex& index_;
  std::string last_crawl_;
  std::map<const storage::CaptureInfo*, std::set<std::string>> changed_urls_;
};

/// The site's own URLs that a capture wanted and could not read.
std::set<std::string> blind_spots(const storage::Snapshot& snapshot,
                                  const storage::CaptureInfo& capture) {
  std::set<std::string> urls;
  for (const auto& change : snapshot.changes(capture)) {
    if (change.kind == ChangeKind::unchecked) urls.insert(change.url);
  }
  snapshot.each_entry(capture, [&](const storage::ManifestEntry& entry) {
    if (entry.offsite || (entry.state == storage::State::stored && !entry.gap)) {
      urls.erase(entry.url);
    } else if (entry.gap) {
      urls.insert(entry.url);
    }
  });
  return urls;
}

}  // namespace

void CompareStep::ask_twice(const Listing& listing, const AskAgain& ask, const Progress& progress) {
  progress.begin("Comparing with the earlier versions");
  KnownPast past{capture_.snapshot(), capture_.index()};
  auto& varying = capture_.run().info.varying;
  varying.reported = past.reported_places();
  known_cosmetic_ = find_varying_places(capture_.snapshot(), rules_, past.baseline(), listing, ask,
                                        varying, progress);
}

void CompareStep::write_changes(const net::Redactor& redactor, const Progress& progress) {
  constexpr std::size_t kMostReported = 3000;
  progress.begin("Comparing with the earlier versions");
  auto& info = capture_.run().info;
  KnownPast past{capture_.snapshot(), capture_.index()};
  const storage::VaryingPlaces varying{info.varying.seen, past.reported_places()};
  // A site that has had so many has changed its templates, so its places are reported anew.
  info.varying.reported = varying.reported.size() < kMostReported ? varying.reported : PlaceKeys{};
  SecretChanges secrets{capture_.snapshot(), redactor};
  if (info.files.contains(std::string{storage::kShownManifest}))
    capture_.each_entry([&](const storage::ManifestEntry& entry) { secrets.note(entry); });
  ChangeFinder finder{capture_.snapshot(),
                      rules_,
                      varying,
                      secrets.watch(past.baseline()),
                      {[&](const auto& visit) { capture_.each_entry(visit); },
                       info.incomplete_reason.empty(), info.is_partial},
                      std::move(known_cosmetic_)};
  std::map<std::string, std::uint64_t> totals;
  std::uint64_t damaged = 0;
  NoiseFinder noise{capture_.snapshot(), [&] { return past.last_changes(); }};
  SortedSpool lines{capture_.archive().tmp()};  // A redacted address sorts elsewhere.
  finder.run(
      [&](const ChangeFinder::Found& found) {
        if (past.was_mentioned(found.change)) return;
        auto change = found.change;
        // A proposal quotes the page.
        if (!secrets.clean(change) && change.kind == ChangeKind::changed && found.after &&
            !found.damaged && !change.varies)
          noise.add(change, *found.after);
        for (const auto& place : found.reported_places) {
          if (info.varying.reported.size() < kMostReported) info.varying.reported.insert(place);
        }
        ++totals[std::string{to_string(change.kind)}];
        if (found.damaged) ++damaged;
        lines.add(change.url, to_json_line(change));
      },
      progress);
  capture_.write_lines("changes.jsonl", [&](const ByteSink& write) {
    lines.visit([&](std::string_view, std::string_view line) { write(line); });
  });
  const auto of_ledger = rules_in_force(capture_.snapshot().abridged_ledger());
  for (const auto& sentence : noise.proposals(with_rules(rules_, of_ledger)))
    capture_.warn(sentence);
  info.changes = std::move(totals);
  info.has_explained_noise = true;
  info.settings_json = content::settings_with_rules(info.settings_json, rules_);
  if (damaged > 0) {
    capture_.warn(fmt::format(
        "The earlier version of {} is damaged, and was not compared. Run `sitekeep verify`.",
        format_count(damaged, "changed URL")));
  }
}

bool has_news(const storage::Snapshot& snapshot, const storage::CaptureInfo& info) {
  if (storage::has_real_change(info.changes) || info.sequence == 1) return true;
  if (info.counts.gaps == 0 && !info.changes.contains("unchecked")) return false;
  auto newest_first = snapshot.chain() | std::views::reverse;
  const auto before = std::ranges::find_if(newest_first, [&](const auto* capture) {
    return capture->id != info.id && capture->sequence < info.sequence &&
           storage::is_site_crawl(*capture);
  });
  // An abandoned capture missed much, and may have had no report.
  if (before == newest_first.end() || (*before)->incomplete_reason != info.incomplete_reason)
    return true;
  try {
    return !std::ranges::includes(blind_spots(snapshot, **before), blind_spots(snapshot, info)) ||
           !KnownGaps{snapshot}.changed_in(info).empty();
  } catch (const StorageError&) {
    return true;  // The capture before cannot say what it missed.
  }
}

}  // namespace sitekeep::report
