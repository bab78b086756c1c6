#pragma once

#include <string>
#include <vector>

#include "common/content/document.hpp"
#include "report/changes/address_diff.hpp"
#include "report/changes/change.hpp"

namespace sitekeep::report {

// One edit may show on many pages: in a sidebar, or in each list that quotes a post.

/// For Change::edit. Empty if lines or addresses have only moved.
[[nodiscard]] std::string fingerprint_of_edit(const content::Document& before,
                                              const content::Document& after,
                                              const StoredDigests& digests);
/// For Change::edit_line. The first line of each text is its title.
[[nodiscard]] int line_of_edit(const content::Document& before, const content::Document& after);

/// What a reader is shown as one: a change, and the others that are the very same edit.
struct ChangeEntry {
  const Change* change = nullptr;
  std::vector<const Change*> same;
};

/// The entries in the order of their weight: pages that came or went, then the rarest edits, then
/// other files. An edit stands under the page that it is most likely the content of. `entries` are
/// the later capture's.
[[nodiscard]] std::vector<ChangeEntry> entries_by_weight(
    const std::vector<const Change*>& changes, const std::vector<storage::ManifestEntry>& entries);

}  // namespace sitekeep::report
