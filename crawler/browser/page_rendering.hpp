#pragma once

#include "crawler/browser/page_driver.hpp"

namespace sitekeep::browser {

// If a script watches for scrolling, the page is scrolled a screen at a time, and awaited again. A
// list that shows only the rows in sight is scrolled to its end, and stored with all its rows.
// These elements are clicked, by Click::kind:
// - "asked": what --click matches, if it is visible, for as long as that brings something new.
// - "more": "Load more" and its like in seven languages, for just as long.
// - "expand": a closed <details> or aria-expanded="false", unless it belongs to a menu or opens
//   one.
// - "play": a Play button, while the page shows a player that has no film yet.
// - "tab": role="tab", and Bootstrap's tabs.
// - "link": a link that only a script can follow. That is javascript:, "#", role="link", or an
//   onclick on anything but a form's control. These are tried after the DOM is taken.
//
// Confirmations are answered with no. Opening has one Options::timeout, and trying the links
// another. A panel that a later click closed is shown again, and one that it replaced is put back
// beside its successor, so that the DOM and the screenshot show everything.
//
// The DOM is written so that it shows the same without script. It holds open and closed shadow
// roots, rules that scripts put into style sheets, form values except passwords, and the pixels of
// canvases. <noscript> is left out.

/// Loads a page, opens what it holds back, takes its pictures and its DOM, and tries its links.
/// Throws BrowserError.
[[nodiscard]] Rendering render_page(PageDriver& tab, const std::string& url, Purpose purpose);

}  // namespace sitekeep::browser
