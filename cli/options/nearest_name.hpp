#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::cli {

/// The one of `names` that was probably meant by `typed`, or nothing if none is close to it.
[[nodiscard]] std::optional<std::string> nearest_name(std::string_view typed,
                                                      const std::vector<std::string>& names);

}  // namespace sitekeep::cli
