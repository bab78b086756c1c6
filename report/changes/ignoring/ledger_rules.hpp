#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "common/content/ignore_rules.hpp"
#include "report/changes/change.hpp"
#include "storage/record/snapshot.hpp"

/// The ignore rules that people have entered in the ledger. Unlike those of the settings, they can
/// be withdrawn. So a change that they hide keeps all that its line would say without them.
namespace sitekeep::report {

struct LedgerRule {
  std::uint64_t entry = 0;
  storage::action::Ignore ignore;
};
using LedgerRules = std::vector<LedgerRule>;
/// Of the rules that together explain a change.
using EntryNumbers = std::vector<std::uint64_t>;

/// The oldest first. None if the ledger is damaged, since a withdrawal may be what is missing.
[[nodiscard]] LedgerRules rules_in_force(const storage::Ledger& ledger);
/// Those that hold for this URL.
[[nodiscard]] LedgerRules rules_for(LedgerRules rules, std::string_view url);
[[nodiscard]] EntryNumbers numbers_of(const LedgerRules& rules);
[[nodiscard]] content::IgnoreRules with_rules(content::IgnoreRules settings,
                                              const LedgerRules& rules);

/// Makes a `changed` line cosmetic, and names the entries at the start of its message.
///
/// The sentence is a part of the format of changes.jsonl: "It is ignored by entry 7 of the ledger."
/// or "It is ignored by entries 7, 9 of the ledger."
void mark_ignored(Change& change, const EntryNumbers& entries);
/// The entries that the mark names. None for a line without one.
[[nodiscard]] EntryNumbers ignored_by(const Change& change);
/// Undoes mark_ignored(), and leaves any other line as it is.
void unmark_ignored(Change& change);
/// Whether the line is marked by an entry that is not among `rules`.
[[nodiscard]] bool has_lapsed(const Change& change, const LedgerRules& rules);

/// Whether the capture found a real change, or may have had a rule hide one. It reads no list.
[[nodiscard]] bool may_have_changes(const storage::Snapshot& snapshot,
                                    const storage::CaptureInfo& capture);

}  // namespace sitekeep::report
