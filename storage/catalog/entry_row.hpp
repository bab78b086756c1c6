#pragma once

#include <string>
#include <string_view>

#include "storage/record/manifest.hpp"

// The form in which a running capture and the catalog keep a ManifestEntry: each field that is set,
// by its name and its length. Nothing is escaped, so a row is read by copying. A CRC-32 follows,
// since SQLite does not notice a flipped bit in a value.

namespace sitekeep::storage {

[[nodiscard]] std::string to_row(const ManifestEntry& entry);

/// Also reads the rows of released catalogs, which hold the manifest's JSON. Throws DamageError.
[[nodiscard]] ManifestEntry from_row(std::string_view row);

}  // namespace sitekeep::storage
