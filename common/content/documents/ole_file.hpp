#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace sitekeep::content {

/// The streams of an OLE compound file by their paths, as "BodyText/Section0".
using OleStreams = std::map<std::string, std::string, std::less<>>;

/// It has no limits of its own. Throws Unreadable.
[[nodiscard]] OleStreams read_ole_file(const char* path);

/// Removes `size` bytes from the front and returns them. Throws Unreadable if there are fewer.
std::string_view take_bytes(std::string_view& bytes, std::size_t size);
/// The same for a little-endian number.
std::uint32_t take_number(std::string_view& bytes, std::size_t size);

}  // namespace sitekeep::content
