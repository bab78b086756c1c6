#pragma once

#include "cli/options/command.hpp"
#include "cli/options/ledger_arguments.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::cli {

/// Enters a failed run in the ledger. If it cannot, it prints a warning and returns false.
bool record_failed_run(const storage::Archive& archive, const LedgerArguments& why, Exit exit);

}  // namespace sitekeep::cli
