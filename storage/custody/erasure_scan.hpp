#pragma once

#include <map>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/custody/erasure_target.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/writer/filler.hpp"

namespace sitekeep::storage {

/// What is to go from one WARC.
struct WarcFindings {
  std::vector<Extent> extents;
  std::vector<std::string> contents;          ///< The SHA-256 of each body among them.
  std::map<std::string, std::string> unread;  ///< By URL: why it could not be searched.
};

/// Reads every record of the file below captures/. Throws DamageError, unless `may_be_cut`.
[[nodiscard]] WarcFindings scan_warc(const Snapshot& snapshot, const std::string& file,
                                     bool may_be_cut, const ErasureTarget& target,
                                     const Progress& progress);

/// A record's body without its Content-Encoding, as far as it can be unpacked. Nothing if it is too
/// large to hold.
[[nodiscard]] std::optional<std::string> decoded_body(const Snapshot& snapshot,
                                                      const RecordLocation& place);

}  // namespace sitekeep::storage
