#pragma once

#include <string>

#include "common/content/documents/document_child.hpp"

namespace sitekeep::content {

/// Reads an HWP 5 file, with a line for each paragraph. It has no limits of its own. Throws
/// Unreadable, also for any other OLE file.
[[nodiscard]] std::string read_hwp_file(const char* path, Part part);

}  // namespace sitekeep::content
