#pragma once

#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "report/contents/contents.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// Writes a capture as a WACZ 1.1.1 to an empty file. Its records are the archive's own, byte for
/// byte, and each revisit comes after the record that it refers to. A body that replay cannot
/// unpack is followed by a decoded copy. The same capture and version give the same bytes. Returns
/// the seal: the SHA-256 of datapackage.json. Throws DamageError or StorageError.
[[nodiscard]] std::string write_wacz(const storage::Snapshot& snapshot, const Contents& contents,
                                     File& target, const Progress& progress);

}  // namespace sitekeep::report
