#pragma once

#include <string>

namespace sitekeep {

/// White space and padding do not matter. Empty if the text is no Base64.
[[nodiscard]] std::string from_base64(std::string text);

}  // namespace sitekeep
