#pragma once

#include <string_view>

namespace sitekeep::web {

/// Whether an HTML page loads a script and shows next to nothing by itself, so that the script
/// probably draws it. Stops reading at the first sign of content.
[[nodiscard]] bool looks_like_script_shell(std::string_view html);

}  // namespace sitekeep::web
