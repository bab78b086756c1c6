#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/progress.hpp"
#include "common/content/ignore_rules.hpp"
#include "report/contents/earlier_files.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// What a finished capture says of itself: all that a report's pages are made from.
struct Contents {
  storage::CaptureInfo info;
  std::vector<storage::ManifestEntry> entries;
  std::vector<storage::LegacyEntry> legacy;
  /// Without what a first capture added: that is every file, and a report only counts them.
  std::vector<Change> changes;
  EarlierFiles earlier;
  std::map<ChangeKind, std::uint64_t> change_counts;
  content::IgnoreRules rules;  ///< By which `changes` are shown.
  /// What compare_again() has added to the capture's rules, and how many changes that made
  /// cosmetic.
  std::vector<std::string> later_rules;
  std::uint64_t later_cosmetic = 0;
  /// The erasures, expiries, holds and reviews that bear on the capture. They point into the
  /// archive.
  std::vector<const storage::LedgerEntry*> ledger;
};

/// The bytes that read_contents will read, for a progress display.
[[nodiscard]] std::uint64_t capture_size(const storage::Snapshot& snapshot, std::string_view id,
                                         const storage::CaptureInfo& info);

/// Checks each file of the capture's folder, the WARCs too, against `info`, then reads the
/// manifests. Throws DamageError, naming the file.
[[nodiscard]] Contents read_contents(const storage::Snapshot& snapshot,
                                     const storage::CaptureInfo& info, const Progress& progress);

/// Shows as cosmetic each change that lies wholly within `more`. The capture's files stay as they
/// are.
void compare_again(Contents& contents, const storage::Snapshot& snapshot,
                   const content::IgnoreRules& more, const Progress& progress);

}  // namespace sitekeep::report
