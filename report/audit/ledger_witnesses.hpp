#pragma once

#include <map>
#include <string>

#include "storage/record/archive.hpp"

namespace sitekeep::report {

/// By the digest of a ledger entry: a clause that says what shows that it existed.
using LedgerWitnesses = std::map<std::string, std::string>;

/// The entries that the notes on the archive's replicas name, and those in the reports that it
/// keeps. Snapshot::losses() asks neither, since every reader would pay for it. A note or a report
/// that cannot be read is no witness. Throws StorageError if a folder cannot be listed.
[[nodiscard]] LedgerWitnesses read_ledger_witnesses(const storage::Archive& archive);

}  // namespace sitekeep::report
