#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A screenshot names the parts of itself that are not to be compared, in a PNG chunk "skMk".

namespace sitekeep::content {

/// In pixels from the top left. It may reach beyond its picture.
struct Region {
  int x = 0;
  int y = 0;
  int width = 0;
  int height = 0;
};

/// The masks are taken during the capture, so a later rule masks nothing. They cover what the
/// ignore rules match, what a script keeps changing, and frames from other origins. A pattern masks
/// only if JavaScript reads it as RE2 does.
[[nodiscard]] std::string with_masks(std::string png, const std::vector<Region>& masks);

/// Nothing for a picture without the chunk, as a screenshot whose page was not held still.
[[nodiscard]] std::optional<std::vector<Region>> masks_of(std::string_view png);

}  // namespace sitekeep::content
