#pragma once

#include <catch2/catch.hpp>

#include "report/view/view_paths.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/fixture_server.hpp"
#include "tests/support/process.hpp"
#include "tests/support/shown_text.hpp"
#include "tests/support/skip.hpp"

#define NEED_BROWSER() \
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why)

namespace sitekeep::test {

/// One red pixel.
inline const std::string kRedGif{
    "GIF89a\1\0\1\0\x80\0\0\xFF\0\0\0\0\0,\0\0\0\0\1\0\1\0\0\2\2D\1\0;", 35};

/// A site that is served, captured by the program, and unpacked from its report.
struct ViewedSite {
  FixtureServer server{{.etags = true}};
  TempDir dir;
  std::filesystem::path archive = dir / "archive";
  std::filesystem::path bag;

  ProcessResult capture(std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"capture", server.url(), "--archive", archive, "--report",
                                     "never", "--attempts", "1"});
    auto result = sitekeep(options);
    INFO(result.err);
    REQUIRE((result.exit_code == 0 || result.exit_code == 3));
    return result;
  }

  void unpack(const std::string& language = "en") {
    const auto zip = dir / (language + ".zip");
    const auto packed =
        sitekeep({"report", "--archive", archive, "--output", zip, "--language", language});
    INFO(packed.err);
    REQUIRE(packed.exit_code == 0);
    const auto folder = dir / ("압축 #1 100% " + language);
    REQUIRE(run_process({"unzip", "-q", zip, "-d", folder}, {.env = {{"LC_ALL", "C.UTF-8"}}})
                .exit_code == 0);
    bag = std::filesystem::directory_iterator { folder } -> path();
  }

  [[nodiscard]] std::filesystem::path copy_of(std::string_view path,
                                              std::string_view extension = "html") const {
    return bag / report::view_path({.url = server.url(path)}, extension);
  }
};

}  // namespace sitekeep::test
