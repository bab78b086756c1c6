#include "report/changes/ignoring/ledger_rules.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "common/base/text.hpp"

namespace sitekeep::report {
namespace {

/// docs/archive-format.md gives this sentence as a part of the format.
const RE2& ignored_mark() {
  static const RE2 kMark{
      R"(^It is ignored by entr(?:y|ies) (\d{1,18}(?:, \d{1,18})*) of the ledger\. ?)"};
  return kMark;
}

}  // namespace

LedgerRules rules_in_force(const storage::Ledger& ledger) {
  if (!ledger.damage.empty()) return {};
  const auto withdrawn = ledger.withdrawn();
  LedgerRules rules;
  for (const auto& entry : ledger.entries) {
    const auto* ignore = entry.as<storage::action::Ignore>();
    if (ignore != nullptr && !withdrawn.contains(entry.sequence))
      rules.push_back({entry.sequence, *ignore});
  }
  return rules;
}

LedgerRules rules_for(LedgerRules rules, std::string_view url) {
  std::erase_if(rules, [&](const LedgerRule& rule) {
    return !rule.ignore.url.empty() && rule.ignore.url != url;
  });
  return rules;
}

EntryNumbers numbers_of(const LedgerRules& rules) {
  EntryNumbers numbers(rules.size());
  std::ranges::transform(rules, numbers.begin(), &LedgerRule::entry);
  return numbers;
}

content::IgnoreRules with_rules(content::IgnoreRules settings, const LedgerRules& rules) {
  for (const auto& [entry, ignore] : rules) {
    if (!ignore.selector.empty()) settings.selectors.push_back(ignore.selector);
    if (!ignore.pattern.empty()) settings.patterns.push_back(ignore.pattern);
  }
  return settings;
}

void mark_ignored(Change& change, const EntryNumbers& entries) {
  change.kind = ChangeKind::cosmetic;
  change.message = fmt::format("It is ignored by {} {} of the ledger.{}{}",
                               entries.size() == 1 ? "entry" : "entries", fmt::join(entries, ", "),
                               change.message.empty() ? "" : " ", change.message);
}

EntryNumbers ignored_by(const Change& change) {
  std::string list;
  if (change.kind != ChangeKind::cosmetic ||
      !RE2::PartialMatch(change.message, ignored_mark(), &list))
    return {};
  EntryNumbers numbers;
  for (const auto number : split(list, ',')) numbers.push_back(std::stoull(std::string{number}));
  return numbers;
}

void unmark_ignored(Change& change) {
  if (change.kind == ChangeKind::cosmetic && RE2::Replace(&change.message, ignored_mark(), ""))
    change.kind = ChangeKind::changed;
}

bool has_lapsed(const Change& change, const LedgerRules& rules) {
  return std::ranges::any_of(ignored_by(change), [&](std::uint64_t number) {
    return std::ranges::count(rules, number, &LedgerRule::entry) == 0;
  });
}

bool may_have_changes(const storage::Snapshot& snapshot, const storage::CaptureInfo& capture) {
  if (storage::has_real_change(capture.changes)) return true;
  const auto is_rule = [](const storage::LedgerEntry& entry) {
    return entry.as<storage::action::Ignore>() != nullptr;
  };
  const auto& ledger = snapshot.abridged_ledger();
  return capture.changes.contains("cosmetic") &&
         (!ledger.damage.empty() || std::ranges::any_of(ledger.entries, is_rule));
}

}  // namespace sitekeep::report
