#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::web {

/// The specifiers that JavaScript source gives as literals to import, export … from and import(),
/// in order. `new URL("x", import.meta.url)` counts too, and gives "./x". Runs nothing.
[[nodiscard]] std::vector<std::string> find_module_specifiers(std::string_view source);

}  // namespace sitekeep::web
