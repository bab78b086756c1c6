#pragma once

#include <string>
#include <string_view>

namespace sitekeep::cli {

inline constexpr std::size_t kScreenWidth = 80;

/// `start`, and then `text` in lines that fit the screen. Each further line begins with `indent`
/// spaces, and the last ends with a line feed. A word is never cut, so a path can be copied.
[[nodiscard]] std::string wrapped(std::string_view start, std::string_view text,
                                  std::size_t indent);

}  // namespace sitekeep::cli
