#pragma once

#include <functional>

#include "tests/report/view/viewed_site.hpp"

namespace sitekeep::test {

/// Serves `html` as the home page, and opens its viewing copy.
struct OpenedCopy : ViewedSite {
  void open(const std::string& html) {
    server.serve("/", html, "text/html; charset=utf-8");
    capture();
    unpack();
    browser.open(file_url(copy_of("/")));
  }

  /// Serves each page, captures them all without a browser, and visits the copy of each.
  void open_each(const std::vector<std::string>& pages, const std::function<void()>& visit) {
    std::string home;
    for (std::size_t at = 0; at < pages.size(); ++at) {
      server.serve("/page" + std::to_string(at), "<!DOCTYPE html>" + pages[at],
                   "text/html; charset=utf-8");
      home += "<a href=page" + std::to_string(at) + ">Page</a>";
    }
    server.serve("/", home);
    capture({"--no-render"});
    unpack();
    for (std::size_t at = 0; at < pages.size(); ++at) {
      INFO(pages[at]);
      browser.open(file_url(copy_of("/page" + std::to_string(at))));
      visit();
    }
  }

  /// Whether the element is in the window, not see-through, and covered by nothing.
  bool shows(const std::string& selector) {
    return browser.evaluate("{ const it = document.querySelector(`" + selector +
                            R"(`), box = it.getBoundingClientRect();
      it.checkVisibility({opacityProperty: true, visibilityProperty: true}) &&
      it.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2)) })") ==
           "true";
  }

  std::string bar() { return shown_text(browser, "sitekeep-bar"); }

  Browser browser;
};

}  // namespace sitekeep::test
