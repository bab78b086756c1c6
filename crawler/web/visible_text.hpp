#pragma once

#include <string>
#include <string_view>

#include "crawler/web/media_type.hpp"

namespace sitekeep::web {

/// The text of an HTML, XHTML or SVG body, for search: UTF-8, a line for each block, white space
/// collapsed. Without title, scripts, styles and templates; what CSS or `hidden` hides is kept.
[[nodiscard]] std::string visible_text(const MediaType& type, std::string_view body);

}  // namespace sitekeep::web
