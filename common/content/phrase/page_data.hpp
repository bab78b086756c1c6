#pragma once

#include <string>
#include <string_view>

namespace sitekeep::content {

/// Makes the values of Document::data fit to be searched and quoted. A value that holds HTML gives
/// its words, and a file in Base64 gives none.
///
/// A page's data is the strings and numbers in its scripts, with those keys that hold a space or a
/// letter outside ASCII; a control's value, placeholder and label; any element's title, content,
/// srcdoc and data-* attributes, and its ARIA label, description and value text; and the text of
/// templates. Escapes are decoded. A script's code is not read.
[[nodiscard]] std::string readable_data(std::string_view values);

}  // namespace sitekeep::content
