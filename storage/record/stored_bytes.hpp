#pragma once

#include <string>

#include "common/formats/warc_reader.hpp"
#include "storage/record/archive.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::storage {

// The WARC reader's functions, for a location in an archive. A missing file is damage too.

WarcRecord read_record(const Archive& archive, const RecordLocation& location,
                       const ByteSink& payload = {});

WarcRecord read_content(const Archive& archive, const RecordLocation& location,
                        const std::string& sha256, const ByteSink& sink);

/// A stored entry's checked bytes, in memory.
[[nodiscard]] std::string read_content(const Archive& archive, const ManifestEntry& entry);

/// The response's fields. Of a resource, which had none: its type, and any that it has inherited.
[[nodiscard]] HeaderFields content_headers(const WarcRecord& record);

/// The fields among `headers` that a resource inherits, under the names that it has for them.
[[nodiscard]] std::vector<HeaderFields::Field> inherited_fields(const HeaderFields& headers);

}  // namespace sitekeep::storage
