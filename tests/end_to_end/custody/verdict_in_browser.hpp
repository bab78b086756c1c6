#pragma once

#include <catch2/catch.hpp>

#include "tests/support/browser.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::test {

/// Unpacks a report, and returns what its verify.html says of it.
inline std::string verdict_in_browser(const std::filesystem::path& zip) {
  const TempDir dir;
  REQUIRE(run_process({"unzip", "-q", zip, "-d", dir / "bag"}).exit_code == 0);
  Browser browser;
  browser.open(
      file_url(std::filesystem::directory_iterator{dir / "bag"} -> path() / "verify.html"));
  browser.choose("#folder", dir / "bag");
  browser.wait_until("document.querySelector('#outcome p')");
  return browser.evaluate("document.querySelector('main').innerText");
}

}  // namespace sitekeep::test
