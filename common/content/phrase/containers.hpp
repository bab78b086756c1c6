#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>

namespace sitekeep::content {

/// No more than this is unpacked into memory at one level of nesting.
inline constexpr std::size_t kLargestUnpacked = 256'000'000;
inline constexpr std::string_view kTooLarge = "it is too large";

enum class Container { none, gzip, zstd, zip, tar, warc };

/// By the bytes alone, since servers give such files any type.
[[nodiscard]] Container container_of(std::string_view bytes);

struct ContainedFile {
  std::string_view name;          ///< Empty for the one file of a gzip or zstd stream.
  std::string_view content_type;  ///< Only a WARC knows it.
  std::string_view bytes;
  bool is_about_files = false;  ///< It is no file, but the container's own names and comments.
};

/// Visits each file in the container, and as much of a broken one as can be read. Returns why not
/// all of it could be read, as a phrase, or nothing. Any thread may call.
[[nodiscard]] std::string unpack(Container container, std::string_view bytes,
                                 const std::function<void(const ContainedFile&)>& visit);

/// The texts that a PNG file holds in compressed form, a line for each.
[[nodiscard]] std::string compressed_png_texts(std::string_view png);

}  // namespace sitekeep::content
