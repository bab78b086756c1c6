#pragma once

#include <optional>

#include "cli/options/command.hpp"
#include "cli/options/replica_arguments.hpp"

// An archive that was put back from a backup has lost the holds and erasures made since, and only
// its replicas know. The one in the settings is asked, and so is each folder that the archive was
// replicated to, since that needs no credentials.

namespace sitekeep::cli {

enum class LedgerUse {
  adding,    ///< A new entry would take the number of a lost one.
  sending,   ///< A report could hold what a lost entry has erased.
  removing,  ///< A lost entry could be a hold. A replica that cannot be read stops it.
};

/// Throws storage::Forbidden if an entry that only a replica has stands in the way of `use`.
void ask_replicas(const storage::Archive& archive, const std::optional<Replica>& in_settings,
                  LedgerUse use);

/// `command`, after ask_replicas(). One that removes gets the flag --without-replica.
[[nodiscard]] Command asking_replicas(Command command, LedgerUse use, const CommandTable& commands);

}  // namespace sitekeep::cli
