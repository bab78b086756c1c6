#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/view/resolver.hpp"
#include "report/view/viewing_copies.hpp"

/// The times that a viewing copy shows. Those that are new each night stand in a date sheet: a
/// style sheet that many copies of a report share. So the copy of an unchanged page is unchanged
/// too.
namespace sitekeep::report {

/// How and when the entry was got, for its banner.
[[nodiscard]] std::string origin_and_time(const Words& words, const storage::ManifestEntry& entry);
/// When the capture was made, for the notes on what it lacks; or nothing.
[[nodiscard]] std::string date_of_notes(const Resolver& site);

/// Whether each capture asks for such an entry anew, and its banner says no more than when.
///
/// A browser shows and prints a time from a date sheet, but does not let the reader select it. The
/// copy of a redacted, earlier, imported or reused version holds its time itself, as does every
/// copy in an exhibit, an audit or the reading room.
[[nodiscard]] bool is_dated_each_night(const storage::ManifestEntry& entry);

/// The markup by which a copy's head takes its times from its date sheet.
[[nodiscard]] std::string date_sheet_link(const Resolver& site,
                                          const storage::ManifestEntry& entry);
/// Where the date sheet of the copy at `copy_path` lies. There are at most 256.
[[nodiscard]] std::string date_sheet_path(std::string_view copy_path);

/// Makes the date sheets of those of the site's `entries` that have one.
void make_date_sheets(const Resolver& site, const std::vector<storage::ManifestEntry>& entries,
                      const ViewSink& sink);

}  // namespace sitekeep::report
