#include "report/changes/ignoring/past_changes.hpp"

#include <algorithm>
#include <set>

#include "common/base/parallel.hpp"
#include "report/changes/capture_differences.hpp"
#include "report/changes/reviewing/reviews.hpp"

namespace sitekeep::report {

std::vector<EntryNumbers> explain_changes(const storage::Snapshot& snapshot,
                                          const storage::CaptureInfo& capture,
                                          const LedgerRules& rules,
                                          const std::vector<const Change*>& changes,
                                          const Progress& progress) {
  std::vector<EntryNumbers> found(changes.size());
  if (std::ranges::none_of(changes, [&](const Change* change) {
        return change->kind == ChangeKind::changed && !rules_for(rules, change->url).empty();
      }))
    return found;
  // A comparison also looks at the style sheets and the renamed files of that night.
  const auto entries = snapshot.entries(capture);
  const auto recorded = snapshot.changes(capture);
  const CaptureDifferences differences{
      snapshot,        content::rules_in_settings(capture.settings_json),
      capture.varying, entries,
      recorded,        rules};
  for_each_parallel(changes.size(), [&](std::size_t index) {
    progress.advance();
    found[index] = differences.explain(*changes[index]);
  });
  return found;
}

bool apply_ledger_rules(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture,
                        std::vector<Change>& changes, const std::string& url,
                        const Progress& progress) {
  const auto rules = rules_in_force(snapshot.abridged_ledger());
  const Reviews reviews{snapshot.ledger_since(capture)};
  std::set<std::string> flagged_edits;
  for (const auto& change : changes) {
    if (verdict_of(reviews.of(capture.id, {&change})) == "flagged")
      flagged_edits.insert(change.edit);
  }
  bool has_altered = false;
  std::vector<Change*> doubtful;
  for (auto& change : changes) {
    const bool is_flagged = flagged_edits.contains(change.edit);
    if (has_lapsed(change, is_flagged ? LedgerRules{} : rules)) {
      unmark_ignored(change);
      has_altered = true;
    }
    if (change.kind == ChangeKind::changed && !is_flagged && (url.empty() || change.url == url))
      doubtful.push_back(&change);
  }
  const auto found =
      explain_changes(snapshot, capture, rules, {doubtful.begin(), doubtful.end()}, progress);
  for (std::size_t index = 0; index < found.size(); ++index) {
    if (found[index].empty()) continue;
    mark_ignored(*doubtful[index], found[index]);
    has_altered = true;
  }
  return has_altered;
}

}  // namespace sitekeep::report
