#pragma once

#include <optional>
#include <string>

#include "common/formats/warc_reader.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::storage {

// The WARC reader's functions, for a location in an archive. A missing file is damage too.

WarcRecord read_record(const Snapshot& snapshot, const RecordLocation& location,
                       const ByteSink& payload = {});

WarcRecord read_content(const Snapshot& snapshot, const RecordLocation& location,
                        const std::string& sha256, const ByteSink& sink);

/// A stored entry's checked bytes, in memory.
[[nodiscard]] std::string read_content(const Snapshot& snapshot, const ManifestEntry& entry);

/// The checked bytes of a version, in memory.
[[nodiscard]] std::string read_content(const Snapshot& snapshot, const Version& version);

/// A record as it lies in its WARC. The answer to a POST has the request that follows it, since
/// neither is of use alone.
struct PackedRecord {
  WarcRecord record;
  std::uint64_t record_length = 0;
  std::optional<WarcRecord> request;
  std::string request_body;
  std::uint64_t length = 0;  ///< With the request.
};

/// Sends its gzip members to `sink`, unless that is empty.
PackedRecord copy_record(const Snapshot& snapshot, const RecordLocation& location,
                         const ByteSink& sink);

/// The response's fields. Of a resource, which had none: its type, and any that it has inherited.
[[nodiscard]] HeaderFields content_headers(const WarcRecord& record);

/// The fields among `headers` that a resource inherits, under the names that it has for them.
[[nodiscard]] std::vector<HeaderFields::Field> inherited_fields(const HeaderFields& headers);

}  // namespace sitekeep::storage
