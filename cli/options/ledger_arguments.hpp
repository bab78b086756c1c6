#pragma once

#include <string>
#include <vector>

#include "cli/options/option.hpp"
#include "storage/record/ledger.hpp"

namespace sitekeep::cli {

/// Who adds an entry to the ledger, and why.
struct LedgerArguments {
  std::string reason;
  std::string by;

  /// Adds --reason and --by, which point into this object.
  [[nodiscard]] std::vector<Option> with_options(std::vector<Option> options);

  /// An entry with its `action`, `by` and `reason`. Throws std::invalid_argument if the action
  /// needs a reason, and has none.
  [[nodiscard]] storage::LedgerEntry entry(storage::Action action) const;
};

}  // namespace sitekeep::cli
