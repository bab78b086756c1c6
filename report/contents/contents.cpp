#include "report/contents/contents.hpp"

#include <algorithm>
#include <set>

#include "common/base/parallel.hpp"
#include "report/changes/capture_differences.hpp"
#include "report/changes/ignoring/past_changes.hpp"
#include "report/changes/reviewing/withdrawals.hpp"
#include "report/contents/titles.hpp"
#include "storage/record/retention.hpp"

namespace sitekeep::report {
namespace {

/// No new report names an address that was erased.
bool is_listed_rule(const storage::Snapshot& snapshot, const storage::LedgerEntry& entry,
                    const storage::CaptureInfo& capture) {
  return is_rule_since(snapshot.abridged_ledger(), entry, capture.started_at) &&
         !snapshot.is_address_erased(entry.as<storage::action::Ignore>()->url);
}

void count_changes_again(Contents& contents) {
  contents.change_counts.clear();
  contents.info.changes.clear();
  for (const auto& change : contents.changes) {
    ++contents.change_counts[change.kind];
    ++contents.info.changes[std::string{to_string(change.kind)}];
  }
}

}  // namespace

std::uint64_t capture_size(const storage::Snapshot& snapshot, std::string_view id,
                           const storage::CaptureInfo& info) {
  std::uint64_t total = 0;
  for (const auto& file : info.files) {
    std::error_code missing;
    const auto size = file_size(snapshot.archive().capture(id) / file.first, missing);
    if (!missing) total += size;
  }
  return total;
}

Contents read_contents(const storage::Snapshot& snapshot, const storage::CaptureInfo& info,
                       const Progress& progress) {
  const std::vector<std::pair<std::string, std::string>> files{info.files.begin(),
                                                               info.files.end()};
  for_each_parallel(files.size(), [&](std::size_t index) {
    snapshot.check_file(info, files[index].first, progress);
  });

  Contents contents{info};
  contents.info.hosts = snapshot.hosts(info);
  contents.rules = content::rules_in_settings(info.settings_json);
  contents.entries = snapshot.entries(info);
  for (auto& entry : contents.entries) {
    if (is_redacted(entry)) entry.title = title_of(snapshot, entry);
  }
  contents.legacy = snapshot.legacy_files(info);
  std::set<std::uint64_t> expiries;
  snapshot.each_change(info, [&](Change change) {
    if (const auto* expiry = snapshot.expiry_of(change.since)) expiries.insert(expiry->sequence);
    ++contents.change_counts[change.kind];
    const bool only_counted = info.sequence <= 1 && change.kind == ChangeKind::added;
    if (!only_counted) contents.changes.push_back(std::move(change));
  });
  contents.earlier = {snapshot, contents.changes, progress};

  const auto& ledger = snapshot.ledger_since(info);
  const auto holds = storage::InForce{ledger}.holds_on(info);
  for (const auto& entry : ledger.entries) {
    const auto* withdrawn = withdrawn_by(ledger, entry);
    if (is_listed_rule(snapshot, entry, info) ||
        (withdrawn != nullptr && std::ranges::count(contents.ledger, withdrawn) > 0) ||
        expiries.contains(entry.sequence) || std::ranges::count(holds, &entry) > 0 ||
        entry.concerns(info.id))
      contents.ledger.push_back(&entry);
  }
  return contents;
}

void compare_again(Contents& contents, const storage::Snapshot& snapshot,
                   const content::IgnoreRules& more, const Progress& progress) {
  if (apply_ledger_rules(snapshot, contents.info, contents.changes, "", progress))
    count_changes_again(contents);
  auto& rules = contents.rules;
  const auto add = [&](const std::vector<std::string>& from, std::vector<std::string>& to) {
    for (const auto& rule : from) {
      if (std::ranges::count(to, rule) == 0) to.push_back(contents.later_rules.emplace_back(rule));
    }
  };
  add(more.selectors, rules.selectors);
  add(more.patterns, rules.patterns);
  if (contents.later_rules.empty() || contents.changes.empty()) return;
  const CaptureDifferences differences{snapshot, rules, contents.info.varying, contents.entries,
                                       contents.changes};
  auto judged = contents.changes;
  for_each_parallel(judged.size(), [&](std::size_t index) {
    progress.advance();
    if (judged[index].kind == ChangeKind::changed) differences.judge_again(judged[index]);
  });
  for (std::size_t index = 0; index < judged.size(); ++index)
    contents.later_cosmetic += judged[index].kind == contents.changes[index].kind ? 0 : 1;
  contents.changes = std::move(judged);
  count_changes_again(contents);
}

}  // namespace sitekeep::report
