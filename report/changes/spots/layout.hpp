#pragma once

#include <string_view>
#include <vector>

#include "common/content/outline/outline.hpp"
#include "report/changes/spots/wording.hpp"

namespace sitekeep::report {

using content::Outline;
using content::Spot;

[[nodiscard]] std::string_view tag_of(const content::Node& node);

/// Whether the spot comes from a script or a style, so that its element is of no account.
[[nodiscard]] bool is_from_source(const Spot& spot);
/// Whether a visitor may see the spot, or follow it.
[[nodiscard]] bool is_visible(const Spot& spot);

/// For each element: the way down to it, which is the same for each item of a list, and on each
/// page of a template. A table's cells also count their position and the heading above them.
[[nodiscard]] std::vector<Fingerprint> paths_of(const Outline& outline);

/// For each spot: what it has in common with its like in other rows, and on other pages.
[[nodiscard]] std::vector<Fingerprint> columns_of(const Outline& outline);

}  // namespace sitekeep::report
