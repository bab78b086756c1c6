#pragma once

#include <set>
#include <string>
#include <vector>

#include "storage/checks/archive_check.hpp"
#include "storage/checks/catalog_check.hpp"

namespace sitekeep::storage {

/// The captures as they lie in captures/.
struct Chain {
  /// Those whose capture.json can be read, by `sequence`. Each has its folder's name as `id`.
  std::vector<CaptureInfo> captures;
  /// The ids of those whose capture.json is gone, unreadable or altered.
  std::set<std::string> doubtful;
  /// Whether the catalog is wrong about a capture for which a later one vouches.
  bool contradicts_catalog = false;
};

/// Compares each capture.json with what the next capture, the catalog and the user remember of it.
/// Adds to the verdict's problems, unfinished captures and foreign files.
[[nodiscard]] Chain check_chain(const Snapshot& snapshot, const CatalogFacts& catalog,
                                const std::vector<std::string>& expected, ArchiveVerdict& verdict);

}  // namespace sitekeep::storage
