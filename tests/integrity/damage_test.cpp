#include "tests/integrity/small_site.hpp"

#include <sys/stat.h>

#include <fmt/format.h>
#include <csignal>
#include <thread>

#include "tests/support/built_once.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;

TEST_CASE_METHOD(SmallSite,
                 "a resumed capture fetches again what rests on a record damaged since") {
  capture();
  server.serve("/", "<a href=fares>Fares</a><a href=slow>Slow</a>");
  server.handle_raw("/slow", [](const Request&, Connection& connection) { connection.stall(); });
  auto second = start_sitekeep({"capture", server.url(), "--archive", root, "--concurrency", "1"});
  while (server.count("/slow") == 0) std::this_thread::sleep_for(std::chrono::milliseconds{10});
  std::this_thread::sleep_for(std::chrono::milliseconds{500});
  second.signal(SIGTERM);
  second.wait();
  damage_record("/fares");
  server.serve("/slow", "slow");

  CHECK_THAT(capture({})["warnings"].dump(), Contains("damaged"));
  CHECK(sitekeep({"cat", "/fares", "--archive", root}).out == "<p>A ticket costs 10.");
}

TEST_CASE_METHOD(SmallSite, "damage to a file is named, with its remedy") {
  capture();
  server.serve("/fares", "<p>A ticket costs 12.");
  capture();
  const auto cat = [&] {
    return sitekeep({"cat", "/fares", "--archive", root}, {.timeout = std::chrono::seconds{20}});
  };
  const auto passes_over_the_newest = [&] {
    const auto result = cat();
    CHECK(result.exit_code == 3);
    CHECK_THAT(result.err, Contains(ids[1]) && Contains("sitekeep verify"));
  };
  SECTION("no capture.json") {
    remove(folder(1) / "capture.json");
    passes_over_the_newest();
  }
  SECTION("a flipped bit in its format") {
    replace_in(folder(1) / "capture.json", "\"format\": 2", "\"format\": 6");
    passes_over_the_newest();
    CHECK(problems_in(verify(1)).at(0) == "malformed captures/" + ids[1] + "/capture.json");
    capture();
  }
  SECTION("a pipe for a manifest") {
    remove(folder(1) / "manifest.jsonl");
    REQUIRE(::mkfifo((folder(1) / "manifest.jsonl").c_str(), 0600) == 0);
    passes_over_the_newest();
  }
  SECTION("a flipped bit in the catalog") {
    auto bytes = read_bytes(root / "catalog.sqlite");
    const std::string field = "text/html";
    REQUIRE(bytes.find(field) != std::string::npos);
    for (auto at = bytes.find(field); at != std::string::npos; at = bytes.find(field, at + 1))
      bytes[at] ^= 4;
    write_bytes(root / "catalog.sqlite", bytes);
    CHECK_THAT(capture({}, 1)["error"], Contains("catalog.sqlite") && Contains("verify --repair"));
    CHECK(verify(0, {"--repair"})["repaired"].size() == 1);
    capture();
  }
}

TEST_CASE_METHOD(SmallSite, "diff exits 3 if it passed over a damaged capture") {
  for (int night = 0; night < 3; ++night) capture();
  remove(folder(2) / "capture.json");

  const auto result = sitekeep({"diff", "--archive", root});

  CHECK(result.exit_code == 3);
  CHECK_THAT(result.err, Contains(ids[2]));
}

/// Three nights, of which the last has lost its capture.json.
struct LastNightDamaged : SmallSite {
  LastNightDamaged() {
    capture();
    for (const auto* fares : {"<p>A ticket costs 12.", "<p>A ticket costs 14."}) {
      server.serve("/fares", fares);
      capture();
    }
    remove(folder(2) / "capture.json");
  }
};

TEST_CASE("a command that reads past a damaged capture answers from the others, and exits 3") {
  const auto& site = built_once<LastNightDamaged>();
  auto [words, answer] =
      GENERATE(table<Texts, std::string>({{Texts{"diff", "/fares"}, "1 changed"},
                                          {Texts{"changes"}, "/fares"},
                                          {Texts{"history", "/fares"}, "First seen"},
                                          {Texts{"cat", "/fares"}, "costs 12"},
                                          {Texts{"search", "ticket"}, "/fares"},
                                          {Texts{"list"}, "Started"}}));
  CAPTURE(words);
  words.insert(words.end(), {"--archive", site.root});

  const auto result = sitekeep(words);

  CHECK(result.exit_code == 3);
  CHECK_THAT(result.err, Contains(site.ids[2]) && Contains("sitekeep verify"));
  CHECK_THAT(result.out, Contains(answer));
}

TEST_CASE_METHOD(SmallSite, "a machine without descriptors does not blame the site") {
#ifdef SITEKEEP_SANITIZED
  SKIP("UBSan needs descriptors of its own, and calls sound objects invalid without them");
#endif
  bool met_limit = false;
  for (int limit = 6; limit < 20; ++limit) {
    const auto result = run_process(
        {"sh", "-c", fmt::format(R"(ulimit -n {}; exec "$@")", limit), "sh",
         std::string{SITEKEEP_BINARY_DIR} + "/sitekeep", "capture", server.url(), "--archive",
         dir / std::to_string(limit), "--report", "never", "--retry-delay", "0.01"},
        without_proxies());
    INFO(result.err);
    CHECK(result.exit_code != 75);
    CHECK(result.exit_code != 3);
    met_limit |= result.err.find("ulimit -n") != std::string::npos;
  }
  CHECK(met_limit);
}

}  // namespace
}  // namespace sitekeep::test
