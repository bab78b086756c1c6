#pragma once

#include "storage/checks/archive_check.hpp"
#include "storage/checks/chain_check.hpp"

namespace sitekeep::storage {

/// The message for an entry whose removal is not finished.
inline constexpr std::string_view kWasInterrupted =
    "was interrupted. The same command finishes it, as does --repair";

/// Checks the ledger's own chain, how it and the captures anchor each other, and the files that its
/// entries keep. Adds to the verdict's problems and removals.
void check_ledger(const Snapshot& snapshot, const Chain& chain, ArchiveVerdict& verdict);

}  // namespace sitekeep::storage
