#pragma once

#include <vector>

#include "report/changes/capture_differences.hpp"
#include "report/pages/page_scan.hpp"
#include "report/pages/paged_list.hpp"

namespace sitekeep::report {

/// The changes, the weightiest kind first; none for a first capture. Making an item also adds a
/// page with the earlier version's text, unless that version is safe to open as it is. The
/// arguments must outlive the list.
[[nodiscard]] PagedList list_changes(const PageWriter& writer,
                                     const CaptureDifferences& differences, const PageScan& scan);

/// Adds the kind, the cause and the changed words. `entry` is the URL's line in the later capture.
void describe_change(Item& item, const Change& change, const storage::ManifestEntry& entry,
                     const CaptureDifferences& differences, const Words& words,
                     bool shows_noise = false);

void add_same_edits(Item& item, const std::vector<const Change*>& same, const Words& words,
                    const std::function<std::string(const Change&)>& path_of);

/// `count`, `label` and `meaning` for each kind of change that there is.
[[nodiscard]] std::vector<Fields> change_tally(const PageWriter& writer);

/// Whether there was no earlier capture to compare with.
[[nodiscard]] inline bool is_first(const storage::CaptureInfo& info) { return info.sequence <= 1; }

/// The changes that say that the site is different. None in a first capture.
[[nodiscard]] std::uint64_t real_changes(const storage::CaptureInfo& info);

/// Whether both versions can be shown as pictures.
[[nodiscard]] bool is_changed_picture(const Change& change, const storage::ManifestEntry& now);

}  // namespace sitekeep::report
