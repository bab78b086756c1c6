#pragma once

#include <string_view>

#include "common/web/links/reference.hpp"

namespace sitekeep::web {

/// A page, unless a link's `type` announces something other than a page or a feed.
[[nodiscard]] Role role_of_type(std::string_view type);

/// The role of a <link> element or an entry of a Link header, by its attributes.
[[nodiscard]] Role role_of_relation(std::string_view rel, std::string_view type,
                                    std::string_view as);

}  // namespace sitekeep::web
