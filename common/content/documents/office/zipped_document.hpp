#pragma once

#include "common/content/documents/document_child.hpp"

namespace sitekeep::content {

/// Reads docx, xlsx, pptx, OpenDocument or HWPX, which are all XML in a ZIP. The text has a line
/// for each paragraph and table row. It has no limits of its own. Throws Unreadable, or as the ZIP
/// reader does.
[[nodiscard]] ReadText read_zipped_document(const char* path);

}  // namespace sitekeep::content
