#pragma once

#include <string>
#include <vector>

namespace sitekeep::content {

/// A sentence for each part in which two ZIPs differ, be they office documents or not.
/// It has no limits of its own, and throws if a file cannot be read.
[[nodiscard]] std::vector<std::string> zip_differences(const char* before_path,
                                                       const char* after_path);

}  // namespace sitekeep::content
