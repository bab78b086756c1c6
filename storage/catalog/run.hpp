#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "common/base/timestamp.hpp"
#include "storage/record/archive.hpp"
#include "storage/record/database.hpp"

namespace sitekeep::storage {

/// The catalog's note of a capture from its start until its report is packed.
struct Run {
  CaptureInfo info;
  std::string resume_key;  ///< Equal for two commands that would capture the same.
  Timestamp updated_at;
  std::uint64_t warc_size = 0;  ///< The bytes that were synced before the last commit.
  int sweeps = 0;               ///< How many of the crawler's closing sweeps have begun.
  bool listed = false;          ///< Whether the manifest is written.
};

[[nodiscard]] std::optional<Run> unfinished_run(Database& catalog);

/// Commits the start of a capture. Sets the `id` of `info`, from its `started_at`.
[[nodiscard]] Run begin_run(const Archive& archive, Database& catalog, CaptureInfo info,
                            std::string resume_key);

/// Each of these commits. The first sets `updated_at`.
void commit_run(Database& catalog, Run& run);
void end_run(Database& catalog);

}  // namespace sitekeep::storage
