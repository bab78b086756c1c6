#include "report/contents/contents.hpp"

#include <algorithm>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/parallel.hpp"
#include "report/changes/capture_differences.hpp"
#include "storage/custody/retention.hpp"

namespace sitekeep::report {
namespace {

void check_capture_file(const std::filesystem::path& path, const std::string& sha256,
                        const Progress& progress) {
  if (!is_regular_file(path)) throw DamageError{path, "is missing from its capture"};
  Hasher hasher;
  File::open_to_read(path).read_all([&](std::string_view piece) {
    hasher.update(piece);
    progress.advance(piece.size());
  });
  if (hasher.hex() != sha256) {
    throw DamageError{path, "is damaged: it does not match its SHA-256 in capture.json"};
  }
}

/// `visit` throws std::invalid_argument for a malformed line.
void read_numbered_lines(const std::filesystem::path& path,
                         const std::function<void(std::string_view)>& visit) {
  std::uint64_t number = 0;
  try {
    read_lines(path, [&](std::string_view line) {
      ++number;
      visit(line);
    });
  } catch (const std::invalid_argument& error) {
    throw DamageError{path, "line " + std::to_string(number) + ": " + error.what()};
  }
}

}  // namespace

std::uint64_t capture_size(const storage::Archive& archive, std::string_view id,
                           const storage::CaptureInfo& info) {
  std::uint64_t total = 0;
  for (const auto& file : info.files) {
    std::error_code missing;
    const auto size = file_size(archive.capture(id) / file.first, missing);
    if (!missing) total += size;
  }
  return total;
}

Contents read_contents(const storage::Archive& archive, std::string_view id,
                       storage::CaptureInfo info, const Progress& progress) {
  const auto folder = archive.capture(id);
  if (!info.files.contains("manifest.jsonl")) {
    throw DamageError{folder / "capture.json", "does not list manifest.jsonl"};
  }
  const std::vector<std::pair<std::string, std::string>> files{info.files.begin(),
                                                               info.files.end()};
  for_each_parallel(files.size(), [&](std::size_t index) {
    const auto& [name, sha256] = files[index];
    check_capture_file(folder / name, sha256, progress);
  });

  Contents contents{std::move(info)};
  contents.rules = content::rules_in_settings(contents.info.settings_json);
  // Growing by doubling would, for a moment, hold the entries twice.
  std::size_t lines = 0;
  read_lines(archive.manifest(id), [&](std::string_view) { ++lines; });
  contents.entries.reserve(lines);
  storage::read_manifest(
      archive.manifest(id), archive.removals(),
      [&](storage::ManifestEntry entry) { contents.entries.push_back(std::move(entry)); });
  if (contents.info.files.contains(std::string{storage::kMoreHostsFile})) {
    read_numbered_lines(folder / storage::kMoreHostsFile, [&](std::string_view line) {
      contents.info.hosts.insert(storage::parse_host_line(line));
    });
  }
  if (contents.info.files.contains("legacy.jsonl")) {
    read_numbered_lines(folder / "legacy.jsonl", [&](std::string_view line) {
      archive.removals().apply(contents.legacy.emplace_back(storage::parse_legacy_line(line)));
    });
  }
  std::set<const storage::LedgerEntry*> expiries;
  if (contents.info.files.contains("changes.jsonl")) {
    read_numbered_lines(folder / "changes.jsonl", [&](std::string_view line) {
      auto change = parse_change_line(line);
      if (const auto* expiry = archive.removals().expiry_of(change.since); expiry && change.before)
        expiries.insert(expiry);
      apply_removals(archive.removals(), change);
      ++contents.change_counts[change.kind];
      const bool only_counted = contents.info.sequence <= 1 && change.kind == ChangeKind::added;
      if (!only_counted) contents.changes.push_back(std::move(change));
    });
    contents.earlier = {archive, contents.changes, progress};
  }
  const auto& ledger = archive.removals().ledger();
  const auto holds = storage::InForce{ledger}.holds_on(contents.info);
  for (const auto& entry : ledger.entries) {
    if (expiries.contains(&entry) || std::ranges::count(holds, &entry) > 0 ||
        std::ranges::count(entry.captures, contents.info.id) > 0)
      contents.ledger.push_back(&entry);
  }
  return contents;
}

void compare_again(Contents& contents, const storage::Archive& archive,
                   const content::IgnoreRules& more, const Progress& progress) {
  auto& rules = contents.rules;
  const auto add = [&](const std::vector<std::string>& from, std::vector<std::string>& to) {
    for (const auto& rule : from) {
      if (std::ranges::count(to, rule) == 0) to.push_back(contents.later_rules.emplace_back(rule));
    }
  };
  add(more.selectors, rules.selectors);
  add(more.patterns, rules.patterns);
  if (contents.later_rules.empty() || contents.changes.empty()) return;
  const CaptureDifferences differences{archive, rules, contents.entries, contents.changes};
  auto judged = contents.changes;
  for_each_parallel(judged.size(), [&](std::size_t index) {
    progress.advance();
    if (judged[index].kind == ChangeKind::changed) differences.judge_again(judged[index]);
  });
  contents.change_counts.clear();
  contents.info.changes.clear();
  for (std::size_t index = 0; index < judged.size(); ++index) {
    contents.later_cosmetic += judged[index].kind == contents.changes[index].kind ? 0 : 1;
    ++contents.change_counts[judged[index].kind];
    ++contents.info.changes[std::string{to_string(judged[index].kind)}];
  }
  contents.changes = std::move(judged);
}

}  // namespace sitekeep::report
