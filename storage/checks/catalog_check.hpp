#pragma once

#include <map>
#include <optional>
#include <string>

#include "common/base/problem.hpp"
#include "storage/catalog/history_index.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/writer/catalog_rebuild.hpp"

namespace sitekeep::storage {

/// What a catalog says of the finished captures.
struct CatalogFacts {
  /// By id. Also those that are gone from captures/.
  std::map<std::string, ChainLink> captures;
  std::map<std::string, Latest> latest;  ///< By URL.
  /// Equal for two catalogs that hold the same versions. Empty if it was not read to its end.
  std::string fingerprint;
  std::optional<Problem> problem;
  bool is_old = false;  ///< Then only `captures` was read.
};

/// Reads as much of catalog.sqlite as can be read, without writing. A catalog that was left in
/// mid-commit has neither fingerprint nor problem. Throws StorageError for a newer format.
[[nodiscard]] CatalogFacts read_catalog_facts(const Snapshot& snapshot);

/// The id of the capture whose run has not ended, which it does once its report is packed. Empty if
/// there is none, or if the catalog cannot be read now. Writes nothing.
[[nodiscard]] std::string id_of_unended_run(const Archive& archive);

/// What a catalog would say that was built from captures/ now.
[[nodiscard]] CatalogFacts derive_catalog_facts(const Snapshot& snapshot);

}  // namespace sitekeep::storage
