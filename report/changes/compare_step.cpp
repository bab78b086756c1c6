#include "report/changes/compare_step.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/changes/change_finder.hpp"
#include "storage/error.hpp"
#include "storage/text.hpp"

namespace sitekeep::report {
namespace {

Baseline baseline_in(const storage::Archive& archive, storage::History& history) {
  const auto find = [&history](const std::string& url) {
    auto known = history.latest(url);
    // A copy from a cache would hide what the site has changed since it was last asked.
    if (known && !known->absence && storage::is_from_cache(known->entry)) {
      auto fetched = history.last_fetched(url);
      if (fetched && fetched->entry.sha256 != known->entry.sha256) return fetched;
    }
    return known;
  };
  return {history.last_crawl(archive), find,
          [&history](const auto& visit) { history.each_latest(visit); }};
}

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

void write_changes(storage::OpenCapture& capture, const IgnoreRules& rules,
                   const std::function<void()>& tick) {
  auto& info = capture.run().info;
  const auto manifest = capture.archive().manifest(info.id);
  ChangeFinder finder{capture.archive(),
                      rules,
                      baseline_in(capture.archive(), capture.history()),
                      {[&](const auto& visit) { storage::read_manifest(manifest, visit); },
                       info.incomplete_reason.empty()}};
  std::map<std::string, std::uint64_t> totals;
  std::uint64_t damaged = 0;
  capture.write_lines("changes.jsonl", [&](const storage::ByteSink& write) {
    finder.run(
        [&](const ChangeFinder::Found& found) {
          ++totals[std::string{to_string(found.change.kind)}];
          if (found.damaged) ++damaged;
          write(to_json_line(found.change));
        },
        tick);
  });
  info.changes = std::move(totals);
  info.settings_json = settings_with_rules(info.settings_json, rules);
  if (damaged > 0) {
    capture.warn(fmt::format(
        "The earlier version of {} is damaged, and was not compared. Run `sitekeep verify`.",
        storage::format_count(damaged, "changed URL")));
  }
}

bool has_news(const storage::Archive& archive, const storage::CaptureInfo& info) {
  if (has_real_change(info.changes)) return true;
  const auto ids = archive.finished_ids();
  auto place = std::ranges::find(ids, info.id);
  if (place == ids.begin()) return true;
  if (info.counts.gaps == 0 && !info.changes.contains("unchecked")) return false;
  try {
    while (archive.read_info(*(place - 1)).imported) {
      if (--place == ids.begin()) return true;
    }
    // An abandoned capture missed much, and may have had no report.
    if (archive.read_info(*(place - 1)).incomplete_reason != info.incomplete_reason) return true;
    return !std::ranges::includes(blind_spots(archive, *(place - 1)),
                                  blind_spots(archive, info.id));
  } catch (const storage::StorageError&) {
    return true;  // The capture before cannot say what it missed.
  }
}

}  // namespace sitekeep::report
