#include "report/changes/compare_step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "report/changes/change_finder.hpp"
#include "report/changes/noise.hpp"
#include "storage/record/history.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

/// The past as the next capture is compared with it. The index answers for nearly every URL.
class KnownPast {
 public:
  KnownPast(const storage::Archive& archive, storage::HistoryIndex& index)
      : archive_{archive}, index_{index}, last_crawl_{index.last_crawl(archive)} {}

  Baseline baseline() {
    return {last_crawl_, [this](const std::string& key) { return find(key); },
            [this](const auto& visit) { index_.each_latest(visit); }};
  }

  /// Whether the last crawl left this URL out for the same reason, and so has said so already.
  bool was_mentioned(const Change& change) {
    if (change.kind != ChangeKind::unchecked || change.since == last_crawl_) return false;
    const auto& captures = history().captures();
    const auto last = std::ranges::find(captures, last_crawl_, &storage::CaptureInfo::id);
    try {
      const auto line = last == captures.end() ? std::nullopt : history().find(*last, change.url);
      return line && line->state == storage::State::skipped && !line->gap &&
             line->message == change.message;
    } catch (const DamageError&) {
      return false;
    }
  }

  /// The lines of the last crawl for what it found changed. None if they cannot be read.
  std::vector<Change> last_changes() const {
    try {
      auto changes = read_changes(archive_.capture(last_crawl_) / "changes.jsonl");
      std::erase_if(changes,
                    [](const Change& change) { return change.kind != ChangeKind::changed; });
      return changes;
    } catch (const StorageError&) {
      return {};
    }
  }

 private:
  std::optional<storage::Latest> find(const std::string& key) {
    auto known = index_.latest(key);
    if (!known || known->absence) return known;
    if (storage::is_from_cache(known->entry)) {
      // A copy from a cache would hide what the site has changed since it was last asked.
      auto fetched = history().last_fetched(key);
      if (fetched && fetched->entry.sha256 != known->entry.sha256) return fetched;
    }
    // A DOM from before a change that a plain capture has reported would report it again.
    const bool old_dom =
        known->entry.variant == storage::kDomVariant && known->capture != last_crawl_;
    return old_dom && has_changed_since(*known) ? std::nullopt : known;
  }

  bool has_changed_since(const storage::Latest& known) {
    for (const auto* capture : history().chain() | std::views::reverse) {
      if (capture->id == known.capture) break;
      if (capture->imported || capture->digest.empty()) continue;
      const auto [urls, is_new] = changed_urls_.try_emplace(capture);
      try {
        for (const auto& change :
             is_new ? read_changes(history().checked_file(*capture, "changes.jsonl"))
                    : std::vector<Change>{}) {
          if (change.kind == ChangeKind::changed) urls->second.insert(change.url);
        }
      } catch (const DamageError&) {
        continue;  // Twice is better than never.
      }
      if (urls->second.contains(known.entry.url)) return true;
    }
    return false;
  }

  storage::History& history() { return history_ ? *history_ : history_.emplace(archive_); }

  const storage::Archive& archive_;
  storage::HistoryIndex& index_;
  std::string last_crawl_;
  std::optional<storage::History> history_;
  std::map<const storage::CaptureInfo*, std::set<std::string>> changed_urls_;
};

/// The site's own URLs that a capture wanted and could not read.
std::set<std::string> blind_spots(const storage::Archive& archive, const std::string& id) {
  std::set<std::string> urls;
  for (const auto& change : read_changes(archive.capture(id) / "changes.jsonl")) {
    if (change.kind == ChangeKind::unchecked) urls.insert(change.url);
  }
  storage::read_manifest(archive.manifest(id), [&](const storage::ManifestEntry& entry) {
    if (entry.offsite || (entry.state == storage::State::stored && !entry.gap)) {
      urls.erase(entry.url);
    } else if (entry.gap) {
      urls.insert(entry.url);
    }
  });
  return urls;
}

}  // namespace

void write_changes(storage::OpenCapture& capture, const content::IgnoreRules& rules,
                   const Progress& progress) {
  progress.begin("Comparing with the earlier versions");
  auto& info = capture.run().info;
  const auto manifest = capture.archive().manifest(info.id);
  KnownPast past{capture.archive(), capture.index()};
  ChangeFinder finder{capture.archive(),
                      rules,
                      past.baseline(),
                      {[&](const auto& visit) { storage::read_manifest(manifest, visit); },
                       info.incomplete_reason.empty()}};
  std::map<std::string, std::uint64_t> totals;
  std::uint64_t damaged = 0;
  NoiseFinder noise{capture.archive(), [&] { return past.last_changes(); }};
  capture.write_lines("changes.jsonl", [&](const ByteSink& write) {
    finder.run(
        [&](const ChangeFinder::Found& found) {
          if (past.was_mentioned(found.change)) return;
          if (found.change.kind == ChangeKind::changed && found.after && !found.damaged)
            noise.add(found.change, *found.after);
          ++totals[std::string{to_string(found.change.kind)}];
          if (found.damaged) ++damaged;
          write(to_json_line(found.change));
        },
        progress);
  });
  for (const auto& sentence : noise.proposals(rules)) capture.warn(sentence);
  info.changes = std::move(totals);
  info.settings_json = content::settings_with_rules(info.settings_json, rules);
  if (damaged > 0) {
    capture.warn(fmt::format(
        "The earlier version of {} is damaged, and was not compared. Run `sitekeep verify`.",
        format_count(damaged, "changed URL")));
  }
}

bool has_news(const storage::Archive& archive, const storage::CaptureInfo& info) {
  if (has_real_change(info.changes) || info.sequence == 1) return true;
  if (info.counts.gaps == 0 && !info.changes.contains("unchecked")) return false;
  const storage::History history{archive};
  auto newest_first = history.chain() | std::views::reverse;
  const auto before = std::ranges::find_if(newest_first, [&](const auto* capture) {
    return capture->id != info.id && capture->sequence < info.sequence && !capture->imported;
  });
  // An abandoned capture missed much, and may have had no report.
  if (before == newest_first.end() || (*before)->incomplete_reason != info.incomplete_reason)
    return true;
  try {
    return !std::ranges::includes(blind_spots(archive, (*before)->id),
                                  blind_spots(archive, info.id));
  } catch (const StorageError&) {
    return true;  // The capture before cannot say what it missed.
  }
}

}  // namespace sitekeep::report
