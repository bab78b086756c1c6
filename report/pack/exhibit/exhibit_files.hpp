#pragma once

#include <vector>

#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// The lines of one capture for `pages`, for their rendered forms, and for all that these load:
/// styles, pictures, scripts and frames, with the redirects on the way. Sorted as in a manifest.
/// Throws DamageError.
[[nodiscard]] std::vector<storage::ManifestEntry> lines_with_assets(
    const storage::Snapshot& snapshot, const storage::CaptureInfo& capture,
    std::vector<std::string> pages);

}  // namespace sitekeep::report
