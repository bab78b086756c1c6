#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

struct CopyScore {
  std::string url;
  /// How much of the viewing copy looks as the live page did. Nothing if they cannot be compared.
  std::optional<int> percent;
};

/// Opens the viewing copy of each of these rendered pages, or of all, in the browser, and compares
/// it with the page's screenshot. The worst come first. Throws BrowserError or StorageError.
[[nodiscard]] std::vector<CopyScore> score_copies(const storage::Snapshot& snapshot,
                                                  const storage::CaptureInfo& capture,
                                                  const std::vector<std::string>& urls,
                                                  const std::filesystem::path& browser,
                                                  const Progress& progress);

}  // namespace sitekeep::report
