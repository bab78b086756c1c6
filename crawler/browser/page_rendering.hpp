#pragma once

#include "crawler/browser/page_driver.hpp"

namespace sitekeep::browser {

/// Loads a page, opens what it holds back, takes its pictures and its DOM, and tries its links.
/// Throws BrowserError.
[[nodiscard]] Rendering render_page(PageDriver& tab, const std::string& url, Purpose purpose);

}  // namespace sitekeep::browser
