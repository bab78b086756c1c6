#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// A report of the run that is ending.
struct FreshReport {
  std::filesystem::path path;
  std::string capture_id;
  bool was_read_back = false;  ///< This run packed it, and did not just find it.
};

/// Removes our own reports from the archive's reports/, all but the newest `keep`. A file is ours
/// only if it has the name that pack_report gives to a capture of this archive, holds that
/// capture's capture.json, and is as it was packed. One that is held, awaits delivery, is `fresh`,
/// or could not be packed again with all its proof, always stays.
/// Returns a sentence for each reason why older reports had to stay.
[[nodiscard]] std::vector<std::string> remove_old_reports(const storage::Archive& archive,
                                                          std::size_t keep,
                                                          const std::vector<FreshReport>& fresh,
                                                          const Progress& progress);

}  // namespace sitekeep::report
