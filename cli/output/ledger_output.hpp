#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>
#include <vector>

#include "cli/options/command.hpp"
#include "storage/record/ledger.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::cli {

/// The entry's own fields, and its `digest`.
[[nodiscard]] nlohmann::ordered_json entry_json(const storage::LedgerEntry& entry);

/// What it did, as a phrase: "keep for 7 years".
[[nodiscard]] std::string entry_in_words(const storage::LedgerEntry& entry);

void print_entry(const storage::LedgerEntry& entry);

/// The damage that may keep an entry out of what a command shows.
class LedgerDoubts {
 public:
  /// `ledger` is the snapshot's, whole or abridged.
  LedgerDoubts(const storage::Snapshot& snapshot, const storage::Ledger& ledger);

  /// For when no entry was found. Prints `certain` only if there is no doubt.
  void print_none(std::string_view certain) const;
  /// Names the damage on standard error.
  [[nodiscard]] Exit tell() const;

 private:
  std::vector<std::string> notes_;
};

/// The answer of a command that has added the entry.
void print_new_entry(const storage::LedgerEntry& entry, bool json);

}  // namespace sitekeep::cli
