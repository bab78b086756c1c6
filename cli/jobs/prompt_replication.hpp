#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "cli/options/command.hpp"
#include "cli/options/replica_arguments.hpp"

// A new entry of the ledger must not wait for the next night, since a lost disk would lift a hold.

namespace sitekeep::cli {

/// Brings the replica up to date, and prints warnings on standard error. Returns whether it now is.
/// Only an interrupt makes it throw.
bool replicate_with_warnings(const storage::Archive& archive, const Replica& replica);

/// The same, for the replica that a settings file names. True if it names none.
bool replicate_by_settings(const storage::Archive& archive, const std::filesystem::path& settings,
                           const CommandTable& commands);

/// `command`, which then replicates if it has added to the ledger and --config names a replica. If
/// that fails, the entry stands and the exit is 3.
[[nodiscard]] Command then_replicating(Command command, const CommandTable& commands);

}  // namespace sitekeep::cli
