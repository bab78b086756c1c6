#pragma once

#include <optional>
#include <string>

#include "common/content/documents/office/format_code.hpp"

namespace sitekeep::content {

/// A spreadsheet's count of days as a date or a time. Nothing if it lies outside the calendar.
[[nodiscard]] std::optional<std::string> shown_date(double serial, const FormatSection& format,
                                                    bool counts_from_1904);

}  // namespace sitekeep::content
