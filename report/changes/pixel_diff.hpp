#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "report/changes/change.hpp"

namespace sitekeep::report {

/// Passes over slight shades, anti-aliasing, each screenshot's masks, and what has only moved up or
/// down with the page's end or with a mask. Nothing if one of them cannot be read.
[[nodiscard]] std::optional<PixelDifference> diff_pixels(std::string_view media_type,
                                                         std::string_view before,
                                                         std::string_view after);

/// `start` and " in 2 regions."
[[nodiscard]] std::string regions_sentence(std::string_view start, const PixelDifference& pixels);

}  // namespace sitekeep::report
