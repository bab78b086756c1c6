#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace sitekeep::content {

/// Unlike web::ascii::is_one_of, it minds the case, as XML and PDF do.
[[nodiscard]] inline bool is_among(std::string_view name,
                                   std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace sitekeep::content
