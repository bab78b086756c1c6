#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace sitekeep {

// What the ZIP reader knows of PKWARE's APPNOTE.TXT. It uses no library, so that reading a report
// back checks libzip's work with another implementation.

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

}  // namespace sitekeep
