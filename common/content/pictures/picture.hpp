#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace sitekeep::content {

inline constexpr std::int64_t kMostPixels = 50'000'000;

struct Picture {
  using Pixel = std::array<std::uint8_t, 4>;  ///< Red, green, blue and alpha.

  int width = 0;
  int height = 0;
  bool is_lossy = false;
  std::vector<Pixel> pixels;  ///< Row by row.

  [[nodiscard]] const Pixel& at(int x, int y) const {
    return pixels[static_cast<std::size_t>(y) * static_cast<std::size_t>(width) +
                  static_cast<std::size_t>(x)];
  }
};

/// Whether read_picture() knows the type: PNG, JPEG and WebP.
[[nodiscard]] bool is_picture_type(std::string_view media_type);

/// Nothing for a picture that is damaged, is animated, or has more than kMostPixels.
[[nodiscard]] std::optional<Picture> read_picture(std::string_view media_type,
                                                  std::string_view bytes);

}  // namespace sitekeep::content
