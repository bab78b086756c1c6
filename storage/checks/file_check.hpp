#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/checks/archive_check.hpp"
#include "storage/record/latest.hpp"

namespace sitekeep::storage {

/// A file of pages/ or assets/ that is not the latest version of its URL.
struct WrongFile {
  Problem problem;
  ManifestEntry entry;
};

struct FileFindings {
  std::vector<WrongFile> wrong;
  std::map<std::string, std::string> copies;  ///< SHA-256 to the path of a file that has it.
  std::vector<std::string> foreign;
};

/// Compares pages/ and assets/ with the `latest` versions, which come from the manifests of the
/// captures in `listed`. A file is right too if any other, later capture has its bytes in a WARC.
[[nodiscard]] FileFindings check_latest_files(const Snapshot& snapshot,
                                              const std::map<std::string, Latest>& latest,
                                              const std::set<std::string>& listed,
                                              const Progress& progress);

}  // namespace sitekeep::storage
