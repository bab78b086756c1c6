#include "report/changes/reviewing/night_queue.hpp"

#include <algorithm>

#include "report/changes/ignoring/past_changes.hpp"
#include "report/changes/reviewing/withdrawals.hpp"

namespace sitekeep::report {

std::string_view QueueRow::state() const {
  return ignored_by.empty() ? verdict_of(review) : "ignored";
}

std::vector<const Change*> QueueRow::members() const {
  auto changes = entry.same;
  changes.insert(changes.begin(), entry.change);
  return changes;
}

const storage::LedgerEntry* deciding_entry(const storage::Ledger& ledger, const QueueRow& row) {
  return row.ignored_by.empty() ? row.review : entry_numbered(ledger, row.ignored_by.back());
}

storage::action::Review as_review(const storage::LedgerEntry& entry, const std::string& url) {
  if (entry.as<storage::action::Ignore>()) return {url, "ignored", entry.reason, {}};
  const auto* review = entry.as<storage::action::Review>();
  return review != nullptr ? *review : storage::action::Review{};
}

bool may_have_rows(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture) {
  return capture.sequence > 1 && may_have_changes(snapshot, capture);
}

NightQueue::NightQueue(const CaptureChanges& recorded) : capture_id_{recorded.info.id} {
  for (const auto& change : recorded.changes) {
    if (auto entries = ignored_by(change); !entries.empty())
      marks_[change.url] = std::move(entries);
    if (is_real_change(change.kind) || marks_.contains(change.url))
      unmark_ignored(changes_.emplace_back(change));
  }
  std::vector<const Change*> lines;
  lines.reserve(changes_.size());
  for (const auto& change : changes_) lines.push_back(&change);
  entries_ = entries_by_weight(lines, recorded.entries);
}

std::vector<QueueRow> NightQueue::rows(const storage::Snapshot& snapshot, const Reviews& reviews,
                                       const Progress& progress) {
  std::vector<QueueRow> whole;
  whole.reserve(entries_.size());
  for (const auto& entry : entries_) whole.push_back({entry, reviews.of(capture_id_, entry)});
  judge(snapshot, whole, progress);
  std::vector<QueueRow> parted;
  for (auto& row : whole) {
    if (row.review != nullptr || judged_by_.empty()) {
      parted.push_back(std::move(row));
      continue;
    }
    std::map<EntryNumbers, ChangeEntry> parts;
    for (const auto* change : row.members()) {
      const auto [part, is_new] = parts.try_emplace(judged_.at(change->url), ChangeEntry{change});
      if (!is_new) part->second.same.push_back(change);
    }
    for (auto& [rules, part] : parts) {
      // A feed that is left over may have a review of its own.
      const auto* review = reviews.of(capture_id_, part);
      parted.push_back({std::move(part), review, review == nullptr ? rules : EntryNumbers{}});
    }
  }
  return parted;
}

void NightQueue::judge(const storage::Snapshot& snapshot, const std::vector<QueueRow>& rows,
                       const Progress& progress) {
  const auto rules = rules_in_force(snapshot.abridged_ledger());
  if (numbers_of(rules) != judged_by_) {
    judged_by_ = numbers_of(rules);
    judged_ = marks_;
    std::erase_if(
        judged_, [&](const auto& mark) { return !std::ranges::includes(judged_by_, mark.second); });
  }
  if (rules.empty()) return;
  std::vector<const Change*> doubtful;
  for (const auto& row : rows) {
    if (row.review != nullptr) continue;
    std::ranges::copy_if(row.members(), std::back_inserter(doubtful),
                         [&](const Change* change) { return !judged_.contains(change->url); });
  }
  if (doubtful.empty()) return;
  auto found = explain_changes(snapshot, *snapshot.capture(capture_id_), rules, doubtful, progress);
  for (std::size_t index = 0; index < found.size(); ++index)
    judged_[doubtful[index]->url] = std::move(found[index]);
}

}  // namespace sitekeep::report
