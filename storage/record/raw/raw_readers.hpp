#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "storage/record/manifest.hpp"
#include "storage/record/removals.hpp"
#include "storage/record/snapshot.hpp"

// What a Snapshot is made of. These check no digest and apply no removal, so the lint lets only
// storage/ include them: it has to see damaged files, and records that are about to go.

namespace sitekeep::storage {

[[nodiscard]] const Removals& removals_of(const Snapshot& snapshot);

/// Visits each line. If `visit` throws std::invalid_argument, this throws a DamageError that names
/// the line.
void read_list(const std::filesystem::path& path, const ByteSink& visit);

/// Visits each entry as it was written.
inline void read_manifest(const std::filesystem::path& path,
                          const std::function<void(ManifestEntry)>& visit) {
  read_list(path, [&](std::string_view line) { visit(parse_manifest_line(line)); });
}

}  // namespace sitekeep::storage
