#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Our wrapper of libqpdf. Both functions throw std::runtime_error for a PDF that is not sound.
namespace sitekeep::report {

[[nodiscard]] std::size_t count_sheets(std::string_view pdf);

/// The sheets of all the PDFs in their order, without their links, which lead to temporary files.
[[nodiscard]] std::string join_sheets(const std::vector<std::string>& pdfs);

}  // namespace sitekeep::report
