#pragma once

#include <string>
#include <vector>

#include "report/changes/change.hpp"
#include "report/changes/ignore_rules.hpp"
#include "storage/timeline.hpp"

namespace sitekeep::report {

/// What differs between two finished captures: all that CaptureDifferences needs.
struct Span {
  storage::CaptureInfo info;  ///< The later capture's, with the rules that were applied.
  std::vector<storage::ManifestEntry> entries;  ///< The later capture's.
  std::vector<Change> changes;
};

/// Both captures are the timeline's own; `from` is the earlier, and null for an empty archive.
/// `more` adds to the later capture's ignore rules. For neighbours without such rules, the answer
/// is the later one's changes.jsonl. Unless `url` is empty, the lines of other pages mean nothing.
/// Throws DamageError if a list of the captures is damaged.
[[nodiscard]] Span changes_between(const storage::Archive& archive, storage::Timeline& timeline,
                                   const storage::CaptureInfo* from, const storage::CaptureInfo& to,
                                   const IgnoreRules& more, const std::string& url);

}  // namespace sitekeep::report
