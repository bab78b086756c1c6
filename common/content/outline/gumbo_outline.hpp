#pragma once

#include <string_view>

#include "common/content/outline/outline.hpp"
#include "common/content/selector.hpp"

namespace sitekeep::content {

/// The outline of a page's tree, without the elements that `ignored` selects. Gumbo aborts on some
/// markup and takes minutes on other, and this ends the process where the tree would pass 1 GB, or
/// its links far outgrow the page. So only the child process of a PageParser may call it.
[[nodiscard]] Outline outline_of_tree(std::string_view html, const Selectors& ignored);

}  // namespace sitekeep::content
