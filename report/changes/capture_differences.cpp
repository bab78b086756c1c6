#include "report/changes/capture_differences.hpp"

#include <algorithm>

#include "report/changes/comparer.hpp"
#include "report/changes/ignoring/rule_judge.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

template <typename Line>
const Line* line_for(const std::vector<Line>& lines, const std::string& url) {
  const auto found = std::ranges::lower_bound(lines, url, {}, &Line::url);
  return found != lines.end() && found->url == url ? &*found : nullptr;
}

StoredFiles files_of(const std::vector<storage::ManifestEntry>& entries,
                     const std::vector<Change>& changes) {
  StoredFiles files;
  for (const auto& entry : entries) {
    if (entry.state != storage::State::stored || !entry.variant.empty()) continue;
    files.add(StoredFiles::after, entry.url, version_of(entry));
    if (line_for(changes, entry.url) == nullptr)
      files.add(StoredFiles::before, entry.url, version_of(entry));
  }
  for (const auto& change : changes) {
    const bool is_new_name = !change.same_as.empty() && !change.unlinked;
    if (is_new_name) files.add_rename(change.same_as, change.url);
    if (change.before)
      files.add(StoredFiles::before, is_new_name ? change.same_as : change.url, *change.before);
  }
  return files;
}

}  // namespace

CaptureDifferences::CaptureDifferences(const storage::Snapshot& snapshot,
                                       const content::IgnoreRules& rules,
                                       storage::VaryingPlaces varying,
                                       const std::vector<storage::ManifestEntry>& entries,
                                       const std::vector<Change>& changes)
    : CaptureDifferences{snapshot, rules,   std::move(varying),
                         entries,  changes, rules_in_force(snapshot.abridged_ledger())} {}

CaptureDifferences::CaptureDifferences(const storage::Snapshot& snapshot,
                                       const content::IgnoreRules& rules,
                                       storage::VaryingPlaces varying,
                                       const std::vector<storage::ManifestEntry>& entries,
                                       const std::vector<Change>& changes, LedgerRules ledger_rules)
    : entries_{entries},
      files_{files_of(entries, changes)},
      varying_{std::move(varying.seen)},
      comparer_{std::make_unique<Comparer>(snapshot, rules, files_, varying_)},
      judge_{std::make_unique<RuleJudge>(snapshot, rules, std::move(ledger_rules), files_,
                                         varying_)} {}

CaptureDifferences::~CaptureDifferences() = default;

Difference CaptureDifferences::of(const Change& change) const {
  const auto* entry = storage::find_stored(entries_, change.url, change.variant());
  if (!change.before || !entry) {
    const auto* line = line_for(entries_, change.url);
    const auto& why =
        line != nullptr && is_erased_or_withheld(*line) ? line->message.str() : change.message;
    return {.notes = {why.empty() ? "There are no two versions to compare." : why}};
  }
  if (change.kind == ChangeKind::cosmetic && change.before->sha256 == entry->sha256)
    return {.notes = {"The bytes are the same."}};
  if (change.looks_only || (change.pixels && !change.rendered)) return {.notes = {change.message}};
  const bool is_noise = change.kind == ChangeKind::cosmetic && ignored_by(change).empty();
  if (is_noise && !change.message.empty() && !entry->scripted && !change.rendered)
    return {.notes = {change.message}};
  using Show = Comparison::Show;
  const auto show = change.varies ? Show::varying_too : Show::edits;
  const VersionPair pair{change.url, *change.before, version_of(*entry), change.rendered};
  auto rest = change.kind == ChangeKind::changed ? judge_->remainder(pair, show) : std::nullopt;
  auto difference =
      rest ? *std::move(rest) : comparer_->diff(pair, is_noise ? Show::noise_too : show);
  if (change.kind == ChangeKind::cosmetic && !change.message.empty())
    difference.notes.push_back(change.message);
  if (is_redacted(*entry)) difference.notes.push_back(entry->message);
  return difference;
}

EntryNumbers CaptureDifferences::explain(const Change& change) const {
  const auto* entry = storage::find_stored(entries_, change.url, change.variant());
  if (entry == nullptr) return {};
  const auto* served = storage::find_stored(entries_, change.url, "");
  return judge_->explain(change, version_of(*entry),
                         served != nullptr ? std::optional{version_of(*served)} : std::nullopt);
}

void CaptureDifferences::judge_again(Change& change) const {
  const auto* entry = storage::find_stored(entries_, change.url, change.variant());
  if (!change.before || !entry || change.looks_only) return;
  auto finding =
      comparer_->compare({change.url, *change.before, version_of(*entry), change.rendered});
  if (finding.varies && !change.varies) finding = {.differs = false};  // That was reported before.
  finding.describe(change);
  if (!finding.differs) change.kind = change.was ? ChangeKind::added : ChangeKind::cosmetic;
}

}  // namespace sitekeep::report
