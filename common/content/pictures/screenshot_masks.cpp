#include "common/content/pictures/screenshot_masks.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstdint>

namespace sitekeep::content {
namespace {

constexpr std::size_t kPngHeadBytes = 33;  // The signature and IHDR.
constexpr std::string_view kMaskChunk = "skMk";
constexpr std::size_t kBytesPerMask = 16;

void append_png_number(std::string& bytes, std::uint32_t number) {
  for (const unsigned shift : {24U, 16U, 8U, 0U}) bytes += static_cast<char>(number >> shift);
}

std::uint32_t take_png_number(std::string_view& bytes) {
  std::uint32_t number = 0;
  for (const char byte : bytes.substr(0, 4))
    number = number << 8U | static_cast<std::uint8_t>(byte);
  bytes.remove_prefix(4);
  return number;
}

}  // namespace

std::string with_masks(std::string png, const std::vector<Region>& masks) {
  if (png.size() < kPngHeadBytes) return png;
  std::string chunk;
  append_png_number(chunk, masks.size() * kBytesPerMask);
  chunk += kMaskChunk;
  for (const auto& mask : masks) {
    for (const int number : {mask.x, mask.y, mask.width, mask.height})
      append_png_number(chunk, static_cast<std::uint32_t>(number));
  }
  append_png_number(chunk,
                    crc32_z(0, reinterpret_cast<const Bytef*>(chunk.data()) + 4, chunk.size() - 4));
  return png.insert(kPngHeadBytes, chunk);
}

std::optional<std::vector<Region>> masks_of(std::string_view png) {
  if (png.size() < kPngHeadBytes + 8 || png.substr(kPngHeadBytes + 4, 4) != kMaskChunk)
    return std::nullopt;
  png.remove_prefix(kPngHeadBytes);
  const auto size = take_png_number(png);
  constexpr int kFarthest = 1'000'000;
  std::vector<Region> masks;
  for (auto rest = png.substr(4, size); rest.size() >= kBytesPerMask;) {
    const auto next = [&] {
      return std::clamp(static_cast<int>(take_png_number(rest)), -kFarthest, kFarthest);
    };
    masks.push_back({next(), next(), next(), next()});
  }
  return masks;
}

}  // namespace sitekeep::content
