#pragma once

#include <string>
#include <string_view>

#include "report/changes/spots/edits.hpp"

namespace sitekeep::report {

// One edit may show on many pages: in a sidebar, or in each list that quotes a post.

/// A fingerprint begins with that of the words alone, which a feed shares with the page.
inline constexpr std::size_t kWordDigits = 8;
/// Of all the pages that differ only in places that vary by themselves.
inline constexpr std::string_view kEditOfVaryingPlaces = "0000000000000000";

/// For Change::edit. It covers all that was found, in its order, and `more`.
[[nodiscard]] std::string fingerprint_of_edit(const Edits& edits, std::string_view more);
/// For Change::edit_line.
[[nodiscard]] int line_of_edit(const Edits& edits);

}  // namespace sitekeep::report
