#pragma once

#include <vector>

#include "common/formats/audit.hpp"
#include "common/formats/zip_entry.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::report {

/// Reads a WACZ's WARC, and compares each record with its own digests, with the manifest's
/// `entries`, and with the index. Problems go to `audit`.
/// Returns the URLs whose records it rightly lacks, since an earlier release found a secret there.
std::vector<std::string> audit_wacz_records(Audit& audit, const ByteSource& warc,
                                            const std::vector<storage::ManifestEntry>& entries);

}  // namespace sitekeep::report
