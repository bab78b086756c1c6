#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/web/reasons.hpp"
#include "crawler/cache/cache_folder.hpp"
#include "crawler/cache/legacy_manifest.hpp"

namespace sitekeep::ingest {

// Older crawlers often gave /guide and /guide.html the same file, so that one overwrote the other,
// and nothing tells which survived. A legacy file therefore stands for a URL only if all of these
// hold:
// - A record has exactly this URL, once both are canonical.
// - Its path leads to a regular file inside pages/, with symbolic links resolved. Any other target
//   is never opened.
// - No other URL claims that path, in any spelling or letter case, and this URL claims no other
//   file.
// - The file's name has no fingerprint.
// - Any recorded `status` is below 300, or is 304.

struct ClaimRejection {
  Reason reason = Reason::none;
  std::string message;  ///< For a person.
};

/// A record's claim that a file holds the bytes of a URL.
struct Claim {
  CacheRecord record;  ///< Its `url` is canonical, if it is a URL at all.
  /// The regular file that it leads to, relative to the cache. Empty if there is none.
  std::string file;
  bool fingerprinted = false;  ///< The file's name proves its URL.
  /// Set if the claim fails whatever the file's bytes are.
  std::optional<ClaimRejection> refusal;
};

/// Judges all records of a cache's legacy manifests together, without reading any page. The claims
/// of one URL that are neither refused nor fingerprinted all lead to one file.
[[nodiscard]] std::vector<Claim> judge_claims(std::vector<CacheRecord> records,
                                              const CacheFolder& folder, bool keep_session_ids);

}  // namespace sitekeep::ingest
