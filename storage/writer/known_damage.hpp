#pragma once

#include <string>
#include <string_view>

#include "storage/record/snapshot.hpp"
#include "storage/record/witnesses.hpp"

namespace sitekeep::storage {

/// What is known to be wrong with the record, or an empty text. It knows what the last `verify`
/// found, and checks the two chains and their ends, but reads no capture's lists or records.
/// `ledger` is the snapshot's, whole or abridged.
[[nodiscard]] std::string known_damage(const Snapshot& snapshot, const Ledger& ledger);

/// The id of a capture that remembers an entry which the ledger lacks, or an empty text. It reads
/// both chains whole.
[[nodiscard]] std::string capture_with_lost_entry(const Snapshot& snapshot);

/// The same, but it reads them only if someone else has touched the ledger since the last entry was
/// written, or if it does not fit the newest capture.
[[nodiscard]] std::string capture_with_newly_lost_entry(const Snapshot& snapshot);

/// The sentences that explain why nothing leaves an archive with that damage.
[[nodiscard]] std::string nothing_is_sent(std::string_view damage);

}  // namespace sitekeep::storage
