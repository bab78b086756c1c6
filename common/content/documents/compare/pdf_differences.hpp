#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::content {

/// The one difference that may not show when the pages are drawn.
inline constexpr std::string_view kOtherPageCommands =
    "The contents of the pages differ, and the pages could not be drawn to compare their look.";

/// A sentence for each kind of object in which two PDFs differ. How the objects are numbered and
/// compressed does not count.
/// It has no limits of its own, and throws if a file cannot be read.
[[nodiscard]] std::vector<std::string> pdf_differences(const char* before_path,
                                                       const char* after_path);

}  // namespace sitekeep::content
