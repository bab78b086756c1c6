#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/timestamp.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::ingest {

// A manifest may be UTF-8 with or without a byte order mark, or UTF-16 with one. Letter case,
// spaces and punctuation in field names make no difference, and neither do backslashes in paths or
// thousands separators in sizes. Unknown fields are ignored. Without a type, a file's extension and
// first bytes decide. A CSV file may have commas, semicolons, tabs or bars between its fields,
// empty rows, and a title above its header. A JSON file may be an object that holds one array of
// records. If a folder has several manifests, their records are judged together.
//
// A manifest is broken if it cannot be parsed to its end, has a URL or path that is not UTF-8, or
// is too large. Nothing is reused from it then.

/// What a cache says of one of its files. An empty field is one that it does not give.
struct CacheRecord {
  std::string place;  ///< For messages: "manifest.csv, line 3".
  std::string url;
  std::string path;    ///< With "/" for each backslash.
  std::string sha256;  ///< In lower case.
  std::optional<std::uint64_t> size;
  std::string content_type;
  std::string fetched_at;  ///< As format_time writes it.
  /// Why this record vouches for nothing, as "its size is not a number of bytes".
  std::string flaw;
  std::optional<storage::RecordLocation> response;  ///< In a cache that is an archive.
};

/// Whether a file name is manifest.json, manifest.jsonl or manifest.csv, in any letter case.
[[nodiscard]] bool is_legacy_manifest(std::string_view name);

/// The records that name a path; `name` tells the format. Throws std::invalid_argument, with the
/// place and the cause, if the manifest is broken.
[[nodiscard]] std::vector<CacheRecord> parse_legacy_manifest(std::string_view name,
                                                             std::string_view bytes);

/// The same, from a file of at most 100 MB. Also throws StorageError.
[[nodiscard]] std::vector<CacheRecord> read_legacy_manifest(const std::filesystem::path& file);

/// ISO 8601 with a zone. Any other time could be hours or months off, so it counts as unknown.
[[nodiscard]] std::optional<Timestamp> parse_zoned_time(std::string_view text);

}  // namespace sitekeep::ingest
