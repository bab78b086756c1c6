#pragma once

#include "storage/checks/archive_check.hpp"
#include "storage/checks/chain_check.hpp"

namespace sitekeep::storage {

/// Checks the ledger's own chain, how it and the captures anchor each other, and the files that its
/// entries keep. Adds to the verdict's problems and removals.
void check_ledger(const Snapshot& snapshot, const Chain& chain, ArchiveVerdict& verdict);

}  // namespace sitekeep::storage
