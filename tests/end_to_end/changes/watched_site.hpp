#pragma once

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "tests/support/fixture_server.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::test {

using Json = nlohmann::json;
using Words = std::vector<std::string>;
/// The `change` of each line, by path.
using Kinds = std::map<std::string, std::string>;

inline std::string links_to(const Words& paths) {
  std::string html;
  for (const auto& path : paths) html += "<a href='" + path + "'>link</a> ";
  return html;
}

/// A site that is captured night after night into one archive, by the built program.
struct WatchedSite {
  explicit WatchedSite(bool etags = true) : server{{.etags = etags}} {}

  void page(const std::string& path, const std::string& html) {
    server.serve(path, html, "text/html; charset=utf-8");
  }

  [[nodiscard]] Words on_archive(Words words) const {
    words.insert(words.end(), {"--archive", archive.string()});
    return words;
  }
  [[nodiscard]] Words capture_words(Words options, const std::string& report) const {
    options.insert(options.begin(), {"capture", server.url(), "--json", "--attempts", "1",
                                     "--retry-delay", "0.01", "--report", report});
    return on_archive(options);
  }

  [[nodiscard]] ProcessResult run(const Words& words) const {
    return sitekeep(on_archive(words), {.env = {{"TZ", "UTC"}}});
  }
  [[nodiscard]] Json ask(Words words) const {
    words.emplace_back("--json");
    return Json::parse(run(words).out);
  }

  /// Captures, and returns what changed. The answer of the command is then in `summary`.
  Kinds capture(const Words& options = {}, const std::string& report = "never") {
    const auto result = sitekeep(capture_words(options, report), process);
    INFO(result.err);
    REQUIRE((result.exit_code == 0 || result.exit_code == 3));
    summary = Json::parse(result.out);
    ids.push_back(summary.at("capture_id"));
    Kinds kinds;
    for (const auto& [path, line] : lines("changes.jsonl")) kinds[path] = line.at("change");
    return kinds;
  }

  /// The same, without what is cosmetic.
  Kinds real_changes(const Words& options = {}, const std::string& report = "never") {
    auto kinds = capture(options, report);
    std::erase_if(kinds, [](const auto& line) { return line.second == "cosmetic"; });
    return kinds;
  }

  /// Serves one page on two nights, and returns what `diff` says of it.
  std::string diff_of(const std::string& before, const std::string& after) {
    page("/", before);
    capture();
    page("/", after);
    capture();
    return run({"diff", "--all"}).out;
  }

  /// A file of the newest capture, by path.
  [[nodiscard]] std::map<std::string, Json> lines(const std::string& name) const {
    std::map<std::string, Json> by_path;
    std::istringstream text{read_bytes(archive / "captures" / ids.back() / name)};
    for (std::string line; std::getline(text, line);) {
      const auto json = Json::parse(line);
      by_path[json.at("url").get<std::string>().substr(server.origin().size())] = json;
    }
    return by_path;
  }

  /// Flips a bit in the record that the newest capture's manifest names for `path`.
  void damage_record(const std::string& path) const {
    const std::string place = lines("manifest.jsonl").at(path).at("record");
    const auto warc = archive / "captures" / place.substr(0, place.find(':'));
    auto bytes = read_bytes(warc);
    bytes.at(std::stoul(place.substr(place.find(':') + 1)) + 100) ^= 1;
    write_bytes(warc, bytes);
  }

  /// Unpacks a report with unzip, and returns the bag's folder.
  [[nodiscard]] std::filesystem::path unpack(const std::string& zip) const {
    const auto target = folder / ("unpacked-" + std::filesystem::path{zip}.stem().string());
    REQUIRE(run_process({"unzip", "-q", zip, "-d", target.string()}).exit_code == 0);
    return std::filesystem::directory_iterator { target } -> path();
  }

  TempDir folder;
  std::filesystem::path archive = folder / "archive";
  FixtureServer server;
  ProcessOptions process;  ///< For capture().
  Words ids;
  Json summary;
};

}  // namespace sitekeep::test

template <>
struct Catch::StringMaker<sitekeep::test::Kinds> {
  static std::string convert(const sitekeep::test::Kinds& kinds) {
    return nlohmann::json(kinds).dump();
  }
};
