#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sitekeep::content {

// One spelling for all files that say the same, with a line for each value.

/// With its keys sorted. Nothing if it is no JSON, or if reading it could lose a digit or a member.
[[nodiscard]] std::optional<std::string> json_lines(std::string_view json);

/// Without comments, and without the dates at which a feed or a sitemap was made.
[[nodiscard]] std::string xml_lines(std::string_view xml);

/// Without two things that change while the site stays the same. One is the stamps by which
/// MediaWiki's list of modules tells a browser what to fetch again. The other is the order in which
/// a build has put the pages into a MiniSearch index, as VitePress's; that index's words stay.
[[nodiscard]] std::string script_lines(std::string script);

}  // namespace sitekeep::content
