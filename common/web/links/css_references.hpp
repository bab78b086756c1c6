#pragma once

#include <string_view>
#include <vector>

#include "common/web/links/reference.hpp"

namespace sitekeep::web {

/// Appends the URLs of a style sheet or a list of declarations (UTF-8), in order, as assets: url(),
/// src(), @import, and the strings of image-set() and image(). Tokenized by CSS Syntax, in linear
/// time. The preludes of other at-rules, such as @namespace and @supports, load nothing.
void find_css_references(std::string_view css, std::vector<Reference>& out);

/// Where each function begins whose result a browser would load, as var() inside image-set().
[[nodiscard]] std::vector<std::size_t> find_computed_css_urls(std::string_view css);

}  // namespace sitekeep::web
