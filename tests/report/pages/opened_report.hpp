#pragma once

#include <catch2/catch.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include "tests/end_to_end/staged_capture.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/process.hpp"
#include "tests/support/skip.hpp"

#define NEED_BROWSER() \
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why)

namespace sitekeep::test {

/// An unpacked report in Chromium.
struct OpenedReport {
  explicit OpenedReport(std::filesystem::path folder, const std::string& page = "index.html")
      : bag{std::move(folder)} {
    open(page);
  }

  void open(const std::string& page) {
    browser.open(file_url(bag / page));
    if (page == "index.html") wait_for_rows();
  }

  void wait_for_rows() { browser.wait_until("document.querySelector('#rows[aria-busy=false]')"); }

  /// The text of each match of a selector, a line each.
  std::string text(const std::string& selector) {
    return browser.evaluate("[...document.querySelectorAll(`" + selector +
                            "`)].map(each => each.textContent).join('\\n')");
  }

  /// Types in place of the last query, and returns the names that are listed then.
  std::string search(const std::string& query) {
    browser.click("#query");
    browser.evaluate("document.querySelector('#query').select()");
    query.empty() ? browser.press("Backspace") : browser.type(query);
    wait_for_rows();
    return text("#rows .name");
  }

  std::string filter(const std::string& id, const std::string& value) {
    browser.evaluate("{ const list = document.getElementById('" + id + "'); list.value = '" +
                     value + "'; list.dispatchEvent(new Event('change')); }");
    wait_for_rows();
    return text("#rows .name");
  }

  /// Nothing ran, failed or was asked for outside the bag.
  void check_quiet() const {
    CHECK(browser.dialogs().empty());
    CAPTURE(browser.errors());
    CHECK(browser.errors().empty());
    auto outside = browser.requests();
    std::erase_if(outside, [&](const std::string& url) {
      return url.starts_with(file_url(bag)) || url.starts_with("data:");
    });
    CAPTURE(outside);
    CHECK(outside.empty());
  }

  std::filesystem::path bag;
  Browser browser;
};

/// Packs an archive's capture as `name`.zip in `dir`, and returns the unpacked bag.
inline std::filesystem::path repacked_bag(const TempDir& dir, const std::string& name,
                                          std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(),
                   {"report", "--archive", dir / "archive", "--output", dir / (name + ".zip")});
  const auto result = sitekeep(arguments);
  INFO(result.err);
  REQUIRE(result.exit_code == 0);
  return unzip_bag(dir / (name + ".zip"), dir / name);
}

}  // namespace sitekeep::test
