#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/writer/why_kept.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

// Records that later captures rest on first move to the entry's own folder, so that those captures
// keep their digests. No command shows a moved record that has expired and waits for its file to be
// repacked, but `erase --containing` finds it.
//
// A later report that shows an expired page as its earlier version goes too. It stays while it is
// held or awaits delivery, and on the night when it was packed.

struct ExpiryRequest {
  std::string before;            ///< Only captures that ended before this time, if it is given.
  std::set<std::string> spared;  ///< Reports that stay for now, relative to the archive.
};

struct ExpiryPlan {
  Unwanted unwanted;
  std::vector<std::string> expired;       ///< Capture ids, oldest first.
  std::vector<KeptBecause> kept;          ///< The captures that are due, and must stay.
  std::vector<KeptBecause> kept_reports;  ///< They hold what has expired, and must stay.
  /// The records that other captures rest on, and that must move: by where they lie, what the
  /// manifests call them.
  std::map<std::pair<std::string, std::uint64_t>, std::string> moving;
  std::uint64_t freed = 0;    ///< Bytes, about.
  std::uint64_t waiting = 0;  ///< Bytes of expired records that stay until their file is repacked.
};

/// Chooses the captures that ended before the retention period. The newest never expires. Writes
/// nothing. Throws Forbidden if there is neither a date nor a period, or DamageError.
[[nodiscard]] ExpiryPlan plan_expiry(const Snapshot& snapshot, const ExpiryRequest& request,
                                     const Progress& progress);

/// Carries out a plan that was made on Writer::begin_removal(). `entry` says who does it, and why.
/// Returns nothing if no capture expires, though a report may go then too.
std::optional<LedgerEntry> expire(Writer& writer, const ExpiryPlan& plan, LedgerEntry entry);

}  // namespace sitekeep::storage
