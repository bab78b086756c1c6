#pragma once

#include <string>
#include <string_view>

namespace sitekeep::content {

// Poppler exits with 0 even when it leaves text out. These give the cause as a phrase, or an empty
// text. `complaints` is what poppler wrote to standard error.

[[nodiscard]] std::string losses_in_fonts(std::string_view complaints);

/// `text` is what pdftotext made of `pdf`.
[[nodiscard]] std::string losses_of_pdf(std::string_view pdf, std::string_view text,
                                        std::string_view complaints);

}  // namespace sitekeep::content
