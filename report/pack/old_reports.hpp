#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// Removes our own reports from the archive's reports/, all but the newest `keep`. A file is ours
/// only if it has the name that pack_report gives to a capture of this archive, holds that
/// capture's capture.json, and verifies. One that awaits delivery, or whose file name is in
/// `spared`, always stays.
/// Returns a sentence for each older report that had to stay.
[[nodiscard]] std::vector<std::string> remove_old_reports(
    const storage::Archive& archive, std::size_t keep,
    const std::vector<std::filesystem::path>& spared, const Progress& progress);

}  // namespace sitekeep::report
