#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "storage/record/snapshot.hpp"

// A chain cannot show that its own end is gone, so these ask whatever else remembers that end: the
// catalog, the other chain, the note in the ledger's lock, the notes on replicas, and a replica's
// own index. Each of those is written after the file that it names, and that file is never removed,
// not even by an expiry. So a writer at work causes no finding. A witness that is absent or damaged
// says nothing.
//
// Readers get all this through Snapshot::losses().

namespace sitekeep::storage {

/// Where a failed `verify` leaves its finding.
inline constexpr std::string_view kDamageNote = "damaged.json";

/// A clause for each loss. It reads no capture's lists, and as a rule only the newest capture.json.
[[nodiscard]] std::vector<std::string> witnessed_losses(const Snapshot& snapshot);

/// The clause for the ledger, or an empty text. What it has lost may be a hold or an erasure.
[[nodiscard]] std::string loss_in_ledger(const Snapshot& snapshot);

/// The clause for the ledger's newest entries alone, or an empty text.
[[nodiscard]] std::string loss_at_ledger_end(const Snapshot& snapshot);

/// A replica that was sent an entry which the ledger now lacks, or an empty text.
[[nodiscard]] std::string replica_sent_lost_entry(const Snapshot& snapshot);

/// Whether the ledger reaches as far as the newest capture remembers. Its newest entry may also
/// have been written after that capture, by a writer that checked this.
[[nodiscard]] bool fits_newest_capture(const Snapshot& snapshot);

/// Whether the catalog shows that this capture, which had no capture.json, has not ended yet, or
/// whether it has ended since.
[[nodiscard]] bool is_just_ending(const Archive& archive, const std::string& id);

/// What the last `verify` found wrong, or an empty text.
[[nodiscard]] std::string noted_damage(const Archive& archive);

}  // namespace sitekeep::storage
