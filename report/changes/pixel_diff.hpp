#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/pictures/screenshot_masks.hpp"

namespace sitekeep::report {

/// Where two pictures differ to the eye.
struct PixelDifference {
  int width = 0;  ///< Of the larger.
  int height = 0;
  std::vector<content::Region> regions;  ///< At most 50, from the top. None if they look the same.
  // These two are not stored.
  double likeness = 1;  ///< The share that agrees, of what is not blank in both.
  std::string edit;     ///< The same for the same change at another place.
};

/// Passes over slight shades, anti-aliasing, each screenshot's masks, and what has only moved up or
/// down with the page's end or with a mask. Nothing if one of them cannot be read.
[[nodiscard]] std::optional<PixelDifference> diff_pixels(std::string_view media_type,
                                                         std::string_view before,
                                                         std::string_view after);

/// `start` and " in 2 regions."
[[nodiscard]] std::string regions_sentence(std::string_view start, const PixelDifference& pixels);

}  // namespace sitekeep::report
