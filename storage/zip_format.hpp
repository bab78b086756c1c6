#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

// What the ZIP reader and writer share of PKWARE's APPNOTE.TXT. They use no ZIP library, since
// libzip keeps over 400 bytes for each entry, and a report can have millions.

namespace sitekeep::storage {

inline constexpr std::string_view kZipLocalHeader = "PK\3\4";
inline constexpr std::string_view kZipDirectoryHeader = "PK\1\2";
inline constexpr std::string_view kZipEnd = "PK\5\6";
inline constexpr std::string_view kZip64End = "PK\6\6";
inline constexpr std::string_view kZip64Locator = "PK\6\7";

inline constexpr unsigned kZipStored = 0;
inline constexpr unsigned kZipDeflated = 8;

/// In a size or offset, it says that the number is in the extra field kZip64Field.
inline constexpr std::uint64_t kZip64Mark = 0xFFFF'FFFF;
inline constexpr unsigned kZip64Field = 1;

/// An entry up to this size is deflated or inflated whole; a larger one is streamed.
inline constexpr std::size_t kWholeEntryBytes = std::size_t{4} << 20U;

}  // namespace sitekeep::storage
