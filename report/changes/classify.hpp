#pragma once

#include <optional>

#include "report/changes/change.hpp"
#include "storage/record/latest.hpp"

namespace sitekeep::report {

/// The line for a URL, by what was last known of it and what a capture says now. Nothing if there
/// is no news. Any two versions with other bytes are `changed` here; see as_cosmetic. `since` is
/// left empty for a new URL.
[[nodiscard]] std::optional<Change> classify(const std::optional<storage::Latest>& known,
                                             const storage::ManifestEntry& now);

/// The line for a file that was last known under another address.
[[nodiscard]] Change classify_renamed(const storage::Latest& known,
                                      const storage::ManifestEntry& now);

/// Corrects a `changed` line whose versions turned out to have the same content.
void as_cosmetic(Change& change, const storage::Latest& known);

/// The line for a stored URL that a capture never met.
[[nodiscard]] Change not_met(const storage::Latest& known);

/// Where an earlier version lies in a report. It has no folders, so that it is no longer than the
/// stored path, which Windows can unpack.
[[nodiscard]] std::string before_path_of(const storage::ManifestEntry& entry);

}  // namespace sitekeep::report
