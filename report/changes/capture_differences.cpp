#include "report/changes/capture_differences.hpp"

#include <algorithm>

#include "common/web/mime/media_type.hpp"
#include "report/changes/comparer.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::report {
namespace {

template <typename Line>
const Line* line_for(const std::vector<Line>& lines, const std::string& url) {
  const auto found = std::ranges::lower_bound(lines, url, {}, &Line::url);
  return found != lines.end() && found->url == url ? &*found : nullptr;
}

}  // namespace

CaptureDifferences::CaptureDifferences(const storage::Snapshot& snapshot,
                                       const content::IgnoreRules& rules,
                                       const std::vector<storage::ManifestEntry>& entries,
                                       const std::vector<Change>& changes)
    : entries_{entries} {
  const auto after = [&entries](const std::string& url) {
    const auto* entry = line_for(entries, url);
    return entry && !web::is_html(entry->media_type) ? entry->sha256 : "";
  };
  const auto before = [&changes, after](const std::string& url) -> std::string {
    const auto* change = line_for(changes, url);
    if (!change) return after(url);
    return change->before && !web::is_html(change->before->media_type) ? change->before->sha256
                                                                       : "";
  };
  comparer_ = std::make_unique<Comparer>(snapshot, rules, StoredDigests{before, after});
}

CaptureDifferences::~CaptureDifferences() = default;

Difference CaptureDifferences::of(const Change& change) const {
  const auto* entry =
      storage::find_stored(entries_, change.url, change.rendered ? storage::kDomVariant : "");
  if (!change.before || !entry) {
    const auto* line = line_for(entries_, change.url);
    const auto& why = line != nullptr && is_erased(*line) ? line->message : change.message;
    return {.notes = {why.empty() ? "There are no two versions to compare." : why}};
  }
  if (change.looks_only || (change.pixels && !change.rendered)) return {.notes = {change.message}};
  auto difference = comparer_->diff(change.url, *change.before, version_of(*entry));
  if (is_redacted(*entry)) difference.notes.push_back(entry->message);
  return difference;
}

void CaptureDifferences::judge_again(Change& change) const {
  const auto* entry =
      storage::find_stored(entries_, change.url, change.rendered ? storage::kDomVariant : "");
  if (!change.before || !entry || change.looks_only) return;
  const auto finding = comparer_->compare(change.url, *change.before, version_of(*entry));
  change.edit = finding.edit;
  change.edit_line = finding.edit_line;
  if (!finding.differs) change.kind = change.was ? ChangeKind::added : ChangeKind::cosmetic;
}

}  // namespace sitekeep::report
