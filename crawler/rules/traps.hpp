#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/links/link.hpp"

namespace sitekeep::crawl {

// A trap is an endless series of addresses. A link counts as one if its address repeats a part
// seven times, if ever deeper folders give the same page or the same relative links, or if it takes
// a calendar more than ten years ahead. A numbered series that reaches --max-depth is named a trap
// too.

/// Why a link from `via` looks like one step of an endless series, as a phrase; or nothing.
[[nodiscard]] std::optional<std::string> find_trap(const web::Url& url, std::string_view via,
                                                   int current_year);

/// Whether each of the last four folders that led to a page is on offer below it once more, as
/// happens when a server answers every path with the same relative links.
[[nodiscard]] bool offers_own_way(const web::Url& page, const std::vector<web::Link>& links);

/// Whether two addresses differ only in their numbers.
[[nodiscard]] bool same_shape(std::string_view a, std::string_view b);

/// Whether `url` lies in a folder below that of `parent`.
[[nodiscard]] bool lies_deeper(std::string_view url, std::string_view parent);

}  // namespace sitekeep::crawl
