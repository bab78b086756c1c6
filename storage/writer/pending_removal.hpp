#pragma once

#include <cstdint>
#include <filesystem>

#include "storage/writer/why_kept.hpp"
#include "storage/writer/writer.hpp"

// The Writer's half of an erasure or an expiry. A note of what is to go lies in the entry's kept
// folder, from before the entry is written until all of it is gone. It may name what the entry must
// not.

namespace sitekeep::storage {

/// Writes that note into `folder`, durably.
void note_pending_removal(const Writer& writer, const std::filesystem::path& folder,
                          const Removable& removable);

/// Carries out each note whose entry is in the ledger. Returns the last such entry's number, or 0.
std::uint64_t finish_pending_removals(const Writer& writer);

/// Whether the entry has no such note any more.
[[nodiscard]] bool is_settled(const Archive& archive, const LedgerEntry& entry);

/// Deletes the copies of records that a run left when it died before its entry.
void remove_unclaimed_folders(const Writer& writer, const Ledger& ledger);

}  // namespace sitekeep::storage
