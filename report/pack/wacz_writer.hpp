#pragma once

#include "common/base/file.hpp"
#include "report/pack/pack.hpp"

namespace sitekeep::report {

// - A revisit of another address is written as a full response, so that each replays by itself.
// - The answer to a rendered page's POST is followed by its request, and is indexed by that body.
//   Other requests, earlier attempts and cut responses stay in the archive.
// - A response that holds a secret is written anew from its redacted copy. An error page, a
//   redirect, a DOM or the answer to a POST that holds one is left out.
// - A redirect that was carried over has the date of its last request, and a reused page the date
//   on which it was taken from the cache.

/// Writes a capture as a WACZ 1.1.1 to an empty file. Its records are the archive's own, byte for
/// byte, and each revisit comes after the record that it refers to. A body that replay cannot
/// unpack is followed by a decoded copy. Unless it is signed, the same capture and version give the
/// same bytes. Its seal is the SHA-256 of datapackage.json. Throws std::invalid_argument if the
/// options' attestors cannot sign a WACZ, DamageError, or StorageError.
[[nodiscard]] Packed write_wacz(const storage::Snapshot& snapshot, const storage::CaptureInfo& info,
                                const PackOptions& options, File& target);

}  // namespace sitekeep::report
