#pragma once

#include <string>

#include "tests/support/browser.hpp"

namespace sitekeep::test {

/// The text of an element of a viewing copy, and then the times that a date sheet adds to it.
inline std::string shown_text(Browser& browser, const std::string& selector) {
  return browser.evaluate("{ const it = document.querySelector(`" + selector + R"(`);
    it.innerText + [...it.querySelectorAll('b, sitekeep-date')]
      .filter(part => part.checkVisibility())
      .map(part => getComputedStyle(part, '::after').content).join() })");
}

}  // namespace sitekeep::test
