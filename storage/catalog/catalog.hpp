#pragma once

#include <filesystem>

#include "storage/record/archive.hpp"
#include "storage/record/database.hpp"

namespace sitekeep::storage {

/// Opens catalog.sqlite, creating its tables if need be. It holds the unfinished capture (see
/// OpenCapture and Frontier) and an index of the finished ones (see History), and nothing that
/// captures/ could not give back. Throws StorageError if a newer sitekeep wrote it.
[[nodiscard]] Database open_catalog(const std::filesystem::path& path);

/// Whether an earlier sitekeep wrote it in a form that this one does not read. A Writer with a job
/// rebuilds such a catalog before anything else opens it.
[[nodiscard]] bool is_old_catalog(Database& catalog);

/// Throws StorageError, having touched nothing, if a newer sitekeep wrote to the archive.
void require_known_format(const Archive& archive);

}  // namespace sitekeep::storage
