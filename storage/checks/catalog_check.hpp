#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "common/base/problem.hpp"
#include "storage/catalog/history_index.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

inline constexpr std::string_view kCatalogName = "catalog.sqlite";

/// What a catalog says of the finished captures.
struct CatalogFacts {
  /// By id. Also those that are gone from captures/.
  std::map<std::string, ChainLink> captures;
  std::map<std::string, Latest> latest;  ///< By URL.
  /// Equal for two catalogs that hold the same versions. Empty if it was not read to its end.
  std::string fingerprint;
  std::optional<Problem> problem;
};

/// Reads as much of catalog.sqlite as can be read, without writing. A catalog that was left in
/// mid-commit has neither fingerprint nor problem. Throws StorageError for a newer format.
[[nodiscard]] CatalogFacts read_catalog_facts(const Snapshot& snapshot);

/// What a catalog would say that was built from captures/ now.
[[nodiscard]] CatalogFacts derive_catalog_facts(const Snapshot& snapshot);

/// Lets SQLite undo a commit that was cut short.
void settle_catalog(const Writer& writer);

/// Replaces the catalog by one built from captures/, which also remembers the captures in
/// `evidence` as they once were. Returns where the old one went, if there was one.
std::optional<std::string> rebuild_catalog(const Writer& writer,
                                           const std::vector<ChainLink>& evidence);

}  // namespace sitekeep::storage
