#pragma once

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/fixture_server.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::test {

using Catch::Contains;
using Json = nlohmann::json;
using Words = std::vector<std::string>;

/// Each file's name and bytes below a folder, and what stock tools unpack from it.
inline std::string all_unpacked(const std::filesystem::path& folder) {
  return run_process(
             {"sh", "-c",
              R"(cd "$0" && find . ; find . -type f -exec cat {} + ; find . -name '*.gz' -exec gzip -dc {} + ;
                         find . \( -name '*.zip' -o -name '*.wacz' \) -exec unzip -p {} \; ;
                         find . -name '*.wacz' -exec sh -c 'unzip -p "$0" "*.gz" | gzip -dc' {} \;)",
              folder})
      .out;
}

/// An archive, and the commands that ask about it or change it.
struct KeptArchive {
  [[nodiscard]] ProcessResult run(Words words, const ProcessOptions& options = {}) const {
    words.insert(words.end(), {"--archive", archive});
    return sitekeep(words, options);
  }

  Json ask(Words words, int exit_code = 0) const {
    words.emplace_back("--json");
    const auto result = run(words, process);
    INFO(words.front() << ": " << result.out << result.err);
    REQUIRE(result.exit_code == exit_code);
    return Json::parse(result.out);
  }

  /// With --reason, and with --yes where that is needed.
  Json decide(Words words, int exit_code = 0) const {
    if (words.front() == "erase" || words.front() == "expire") words.emplace_back("--yes");
    words.insert(words.end(), {"--reason", "A test"});
    return ask(words, exit_code);
  }

  std::string capture_url(const std::string& url, Words words, int exit_code) {
    words.insert(words.begin(), {"capture", url, "--attempts", "1"});
    return ids.emplace_back(ask(words, exit_code).at("capture_id"));
  }

  [[nodiscard]] bool holds(const std::string& bytes) const {
    return all_unpacked(archive).find(bytes) != std::string::npos;
  }

  /// The archive verifies, and each capture packs to a report and a WACZ, which packing verifies
  /// too.
  void check_whole() const {
    ask({"verify"});
    const auto listed = ask({"list"});
    for (const auto& capture : listed.at("captures")) {
      for (const auto* format : {"zip", "wacz"}) {
        CHECK(ask({"report", "--capture", capture.at("capture_id"), "--format", format, "--output",
                   dir / "packed.zip", "--overwrite"})
                  .at("capture_digest") == capture.at("capture_digest"));
      }
    }
  }

  [[nodiscard]] std::string front_page(const std::string& id) const {
    ask({"report", "--capture", id, "--output", dir / "packed.zip", "--overwrite"});
    return run_process({"unzip", "-p", dir / "packed.zip", "*Z/index.html", "*Z-?/index.html"}).out;
  }

  TempDir dir;
  std::filesystem::path archive = dir / "archive";
  ProcessOptions process;
  Words ids;
};

/// A site with a home page that links to all others, and its archive.
struct KeptSite : KeptArchive {
  void page(const std::string& path, const std::string& html) {
    server.serve(path, html, "text/html; charset=utf-8");
    link(path);
  }

  void link(const std::string& path) {
    if (home.find('\'' + path + '\'') == std::string::npos)
      home += "<a href='" + path + "'>link</a>";
    server.serve("/", home);
  }

  std::string capture(Words words = {}, int exit_code = 0) {
    return capture_url(server.url(), std::move(words), exit_code);
  }

  FixtureServer server{{.etags = true}};
  std::string home = "<title>Home</title>";
};

}  // namespace sitekeep::test
