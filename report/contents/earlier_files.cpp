#include "report/contents/earlier_files.hpp"

#include <algorithm>
#include <mutex>

#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "storage/record/stored_bytes.hpp"

namespace sitekeep::report {
namespace {

std::string path_in_bag(const std::string& before_path) {
  return std::string{kPayloadFolder} + before_path;
}

/// Visits what a line puts under data/before.
void each_earlier_file(const Change& change,
                       const std::function<void(const Version&, const std::string&)>& visit) {
  if (!change.before_path.empty()) visit(*change.before, change.before_path);
  if (!change.screenshot_path.empty()) visit(*change.screenshot, change.screenshot_path);
}

}  // namespace

EarlierFiles::EarlierFiles(const storage::Snapshot& snapshot, const std::vector<Change>& changes,
                           const Progress& progress) {
  std::mutex mutex;
  for_each_parallel(changes.size(), [&](std::size_t index) {
    each_earlier_file(changes[index], [&](const Version& before, const std::string& path) {
      try {
        read_content(snapshot, before.record, before.sha256,
                     [&](std::string_view) { progress.advance(); });
      } catch (const DamageError&) {
        const std::scoped_lock lock{mutex};
        damaged_.insert(path);
      }
    });
  });
}

void EarlierFiles::add_to(BagWriter& bag, const storage::Snapshot& snapshot,
                          const std::vector<Change>& changes, const Progress& progress) const {
  for_each_parallel(changes.size(), [&](std::size_t index) {
    each_earlier_file(changes[index], [&](const Version& before, const std::string& path) {
      if (!has(path)) return;
      bag.add(path_in_bag(path), before.sha256, [&](const ByteSink& sink) {
        read_content(snapshot, before.record, before.sha256, [&](std::string_view piece) {
          sink(piece);
          progress.advance();
        });
      });
    });
  });
  std::string text;
  if (!damaged_.empty())
    text = "These earlier versions were damaged in the archive, and are left out:\n";
  for (const auto& path : damaged_) text += path_in_bag(path) + "\n";
  std::string withheld;
  for (const auto& change : changes) {
    for (const auto& path : change.withheld_paths) withheld += path_in_bag(path) + "\n";
  }
  if (!withheld.empty())
    text +=
        "These earlier versions hold a password, token or cookie, and are left out:\n" + withheld;
  if (!text.empty()) bag.add_text(kUnavailableFile, text);
}

storage::ManifestEntry earlier_entry(const Change& change) {
  const auto& before = change.before.value();
  return {.url = change.url,
          .state = storage::State::stored,
          .media_type = before.media_type,
          .charset = before.charset,
          .fetched_at = before.fetched_at,
          .path = change.before_path,
          .sha256 = before.sha256,
          .size = before.size,
          .record = before.record};
}

bool audit_earlier_files(Audit& audit, const storage::Removals& removals,
                         std::vector<std::string>& unavailable,
                         const std::function<void(const storage::ManifestEntry&)>& visit) {
  std::set<std::string, std::less<>> excused;
  const bool excuses_whole =
      !audit.has(kUnavailableFile) ||
      audit.read_lines(kUnavailableFile, [&](std::string_view line) { excused.emplace(line); });
  const bool changes_whole = audit.read_lines(kChangesFile, [&](std::string_view line) {
    auto change = storage::parse_change_line(line);
    removals.apply(change);
    if (!change.before_path.empty()) visit(earlier_entry(change));
    each_earlier_file(change, [&](const Version& before, const std::string& name) {
      const auto path = path_in_bag(name);
      if (excused.contains(path) && !audit.has(path)) {
        unavailable.push_back(path);
      } else {
        audit.promise(path, kChangesFile, before.sha256, before.size);
      }
    });
  });
  return excuses_whole && changes_whole;
}

}  // namespace sitekeep::report
