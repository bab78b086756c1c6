#pragma once

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "storage/record/archive.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "tests/support/fixture_server.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::test {

/// Runs the program with --json, and requires its exit code.
inline nlohmann::json answer_of(std::vector<std::string> arguments, int exit_code = 0,
                                const ProcessOptions& options = {}) {
  arguments.emplace_back("--json");
  const auto result = sitekeep(arguments, options);
  INFO(result.out << result.err);
  REQUIRE(result.exit_code == exit_code);
  return nlohmann::json::parse(result.out);
}

inline void flip_bit(const std::filesystem::path& file, std::size_t offset) {
  auto bytes = read_bytes(file);
  bytes.at(offset) ^= 4;
  write_bytes(file, bytes);
}

inline void replace_in(const std::filesystem::path& file, const std::string& from,
                       const std::string& to) {
  auto bytes = read_bytes(file);
  REQUIRE(bytes.find(from) != std::string::npos);
  write_bytes(file, bytes.replace(bytes.find(from), from.size(), to));
}

/// Three URLs on a server that answers 304, and a place for their archive.
struct SmallSite {
  SmallSite() {
    server.serve("/", "<title>Home</title><a href=fares>Fares</a><img src=logo.png>");
    server.serve("/fares", "<p>A ticket costs 10.");
    server.serve("/logo.png", "\x89PNG\r\n\x1A\nlogo", "image/png");
  }

  nlohmann::json capture(std::vector<std::string> options = {"--report", "never"},
                         int exit_code = 0) {
    options.insert(options.begin(), {"capture", server.url(), "--archive", root});
    auto answer = answer_of(options, exit_code);
    if (answer.contains("capture_id")) ids.push_back(answer["capture_id"]);
    return answer;
  }

  [[nodiscard]] nlohmann::json verify(int exit_code, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"verify", root});
    return answer_of(options, exit_code);
  }

  [[nodiscard]] storage::ManifestEntry entry(std::string_view path, std::size_t capture = 0) const {
    storage::ManifestEntry found;
    storage::read_manifest(folder(capture) / "manifest.jsonl", [&](const auto& line) {
      if (line.url == server.url(path)) found = line;
    });
    return found;
  }

  [[nodiscard]] std::filesystem::path folder(std::size_t capture) const {
    return root / "captures" / ids.at(capture);
  }

  void damage_record(std::string_view path, std::size_t capture = 0) const {
    const auto record = entry(path, capture).content_record();
    flip_bit(root / "captures" / record.file, record.offset + 100);
  }

  TempDir dir;
  std::filesystem::path root = dir / "my archive?#%41";
  std::vector<std::string> ids;
  FixtureServer server{{.etags = true}};
};

/// "<kind> <path>" for each problem.
inline std::vector<std::string> problems_in(const nlohmann::json& answer) {
  std::vector<std::string> problems;
  for (const auto& problem : answer.at("problems")) {
    problems.push_back(problem["kind"].get<std::string>() + " " +
                       problem["path"].get<std::string>());
  }
  return problems;
}

using Texts = std::vector<std::string>;

}  // namespace sitekeep::test
