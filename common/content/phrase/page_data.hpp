#pragma once

#include <string>
#include <string_view>

namespace sitekeep::content {

/// Makes the values of Document::data fit to be searched and quoted. A value that holds HTML gives
/// its words, and a file in Base64 gives none.
[[nodiscard]] std::string readable_data(std::string_view values);

}  // namespace sitekeep::content
