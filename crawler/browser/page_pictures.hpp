#pragma once

#include "crawler/browser/page_driver.hpp"

namespace sitekeep::browser {

// A screenshot is at most 3,840 pixels wide and 32,000 high. The window keeps its size while it is
// taken, so the page's scripts see no resize, and what fills the window is as high in the picture.

struct Screenshot {
  std::string png;  ///< Empty if the page has no body.
  std::string warning;
  bool was_drawn_meanwhile = false;  ///< The DOM changed, though its timers were held back.
};

/// Of the whole page. Throws BrowserError.
[[nodiscard]] Screenshot take_screenshot(PageDriver& tab);

/// As PDF. Throws BrowserError.
[[nodiscard]] std::string print_page(PageDriver& tab);

}  // namespace sitekeep::browser
