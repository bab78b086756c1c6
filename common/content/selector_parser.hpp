#pragma once

#include <string_view>
#include <vector>

#include "common/content/selector.hpp"

namespace sitekeep::content {

/// The compounds of selectors that are separated by commas. Throws std::invalid_argument.
[[nodiscard]] std::vector<Selectors::Compound> parse_selector_list(std::string_view text);

}  // namespace sitekeep::content
