#pragma once

#include <cstdint>
#include <string_view>

#include "common/content/documents/document_child.hpp"
#include "common/content/documents/ole_file.hpp"

namespace sitekeep::content {

/// A record of an HWP 5 stream such as DocInfo or a section.
struct HwpRecord {
  std::uint32_t tag = 0;
  std::uint32_t level = 0;
  std::string_view bytes;
};

/// Removes the first record from `stream`. Throws Unreadable.
[[nodiscard]] HwpRecord take_hwp_record(std::string_view& stream);

/// Inflates DocInfo and the sections if `streams` are those of an HWP 5 file, and returns whether
/// they are. Throws Unreadable.
[[nodiscard]] bool unpack_hwp(OleStreams& streams);

/// Reads an HWP 5 file, with a line for each paragraph. It has no limits of its own. Throws
/// Unreadable, also for any other OLE file.
[[nodiscard]] ReadText read_hwp_file(const char* path);

}  // namespace sitekeep::content
