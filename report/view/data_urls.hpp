#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace sitekeep::report {

/// Whether this is a data: URL of a type that can neither run nor load anything: a raster image,
/// a font, a sound or a video.
[[nodiscard]] bool is_inert_data_url(std::string_view url);

/// The SVG in a data: URL of that type, as valid UTF-8.
[[nodiscard]] std::optional<std::string> svg_of_data_url(std::string_view url);

}  // namespace sitekeep::report
