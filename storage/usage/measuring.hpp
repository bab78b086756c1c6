#pragma once

#include <cstdint>
#include <optional>

#include "storage/record/snapshot.hpp"
#include "storage/usage/usage.hpp"

namespace sitekeep::storage {

/// Measures the archive after a capture of the whole site, which kept `keeps_reports` reports and
/// ran an expiry or not. It walks pages/ and assets/, but of the record only what is new since the
/// last note. Throws StorageError.
[[nodiscard]] Usage measure_after_night(const Snapshot& snapshot, std::uint64_t keeps_reports,
                                        bool expires);

/// The note, with what has been added to the record and to reports/ since. If there is no note, or
/// a capture or a removal has come after it, a small archive is measured afresh. A large one is
/// never walked, so it gives nothing without a note. Large means more than 20,000 files.
[[nodiscard]] std::optional<Usage> usage_now(const Snapshot& snapshot);

}  // namespace sitekeep::storage
