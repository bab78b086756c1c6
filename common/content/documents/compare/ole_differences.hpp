#pragma once

#include <string>
#include <vector>

namespace sitekeep::content {

/// A sentence for each stream in which two OLE files differ, such as HWP 5, doc or xls.
/// It has no limits of its own, and throws if a file cannot be read.
[[nodiscard]] std::vector<std::string> ole_differences(const char* before_path,
                                                       const char* after_path);

}  // namespace sitekeep::content
