#pragma once

#include <string>

#include "common/formats/header_fields.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::report {

/// One line of headers.jsonl, with its newline: the head of the entry's last response, in order.
/// Empty if `http` is, as for a reused file.
[[nodiscard]] std::string headers_line(const storage::ManifestEntry& entry,
                                       const HeaderFields& http);

}  // namespace sitekeep::report
