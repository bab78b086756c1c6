#pragma once

#include <string>
#include <string_view>

#include "common/content/documents/office/format_code.hpp"

namespace sitekeep::content {

/// A finite number as a spreadsheet shows it, with 15 significant digits at most.
[[nodiscard]] std::string shown_number(double value, const FormatCode& code, bool counts_from_1904);

/// A text with what its format puts around it.
[[nodiscard]] std::string shown_text(std::string_view text, const FormatCode& code);

}  // namespace sitekeep::content
