#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/catalog/history_index.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

inline constexpr std::string_view kCatalogName = "catalog.sqlite";
inline constexpr std::string_view kCatalogJournalName = "catalog.sqlite-journal";

enum class OldCatalog { set_aside, drop };

/// Replaces the catalog by one built from captures/, which also remembers the captures in
/// `evidence` as they once were. Returns where the old one went, if it was set aside.
std::optional<std::string> rebuild_catalog(const Writer& writer,
                                           const std::vector<ChainLink>& evidence, OldCatalog old);

/// Lets SQLite undo a commit that was cut short, and rebuilds the catalog if is_old_catalog(). The
/// new one remembers the same captures. It cannot resume an unfinished one: that keeps its folder,
/// the old catalog is set aside, and its id is returned.
std::string rebuild_old_catalog(const Writer& writer);

}  // namespace sitekeep::storage
