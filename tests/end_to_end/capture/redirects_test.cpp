#include <fmt/format.h>
#include <catch2/catch.hpp>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

#include "tests/end_to_end/capture/captured.hpp"

namespace sitekeep::test {
namespace {

/// A front page with short links, each of which leads to one of three pages.
struct ShortLinks {
  explicit ShortLinks(int number = 25, const std::string& stem = "/s/") {
    for (int link = 0; link < number; ++link) paths.push_back(stem + std::to_string(link));
    server.serve("/", links(paths));
    for (const std::string page : {"/page0", "/page1", "/page2", "/new"})
      server.serve(page, "<title>Fares</title><p>This is " + page);
    answer_with(301);
  }

  void answer_with(int status, const std::vector<std::string>& fields = {}) {
    for (std::size_t link = 0; link < paths.size(); ++link) {
      Reply reply{status, fields};
      reply.headers.push_back(fmt::format("Location: /page{}", link % 3));
      server.serve(paths[link], reply);
    }
  }

  /// Each night is a day after the last.
  Captured night(const Arguments& options = {}) {
    server.clear_log();
    auto run = capture(server.url(), archive, options, with_clock(fmt::format("+{}d", day++)));
    INFO(run.process.err);
    REQUIRE(!run.manifest.empty());
    return run;
  }

  ProcessResult ask(Arguments arguments) const {
    arguments.insert(arguments.end(), {"--archive", archive.string()});
    return sitekeep(arguments, with_clock(fmt::format("+{}d", day)));
  }

  /// The short links that the last night asked for.
  [[nodiscard]] std::set<std::string> asked() const {
    std::set<std::string> found;
    for (const auto& request : server.requests()) {
      if (std::ranges::count(paths, request.target) > 0) found.insert(request.target);
    }
    return found;
  }

  /// One that the last night did not ask for.
  [[nodiscard]] std::string spared() const {
    const auto those = asked();
    const auto found =
        std::ranges::find_if(paths, [&](const auto& path) { return !those.contains(path); });
    REQUIRE(found != paths.end());
    return *found;
  }

  TempDir dir;
  std::filesystem::path archive = dir / "archive";
  FixtureServer server;
  std::vector<std::string> paths;
  int day = 0;
};

TEST_CASE("permanent redirects: each is asked for once in seven captures") {
  ShortLinks site{77};
  site.night();
  std::set<std::string> all;
  for (int night = 0; night < 7; ++night) {
    const auto run = site.night();
    CHECK(site.asked().size() == 11);
    CHECK(run.stored(site.server) == std::set<std::string>{"/", "/page0", "/page1", "/page2"});
    CHECK(real_changes(run).empty());
    all.merge(site.asked());
  }
  CHECK(all.size() == 77);
}

TEST_CASE_METHOD(ShortLinks, "permanent redirects: a line says whether and when it was asked for") {
  answer_with(308, {"Cache-Control: public, max-age=9999999", "Vary: Accept-Encoding"});
  const auto first = night();
  const auto second = night();
  CHECK(asked().size() == 10);
  for (const auto& path : paths) {
    const auto url = server.url(path);
    const bool is_carried = !asked().contains(path);
    CHECK(second.field(url, "status") == "308");
    CHECK(second.field(url, "location") == first.field(url, "location"));
    CHECK(second.field(url, "source") == (is_carried ? "carried" : ""));
    CHECK(second.field(url, "attempts") == (is_carried ? "" : "1"));
    CHECK((second.field(url, "fetched_at") == first.field(url, "fetched_at")) == is_carried);
    CHECK(has(second.file("00000.warc.gz"), "GET " + path + " ") != is_carried);
  }
}

TEST_CASE_METHOD(ShortLinks, "permanent redirects: an answer that may not be kept is asked for") {
  const std::string field = GENERATE("Cache-Control: private, No-Store", "Cache-Control: no-cache",
                                     "Cache-Control: max-age=3600", "Expires: 0", "Vary: Cookie",
                                     "Set-Cookie: seen=1", "X-Temporary: yes");
  CAPTURE(field);
  answer_with(field.starts_with("X-") ? 302 : 301, {field});
  night();
  night();
  CHECK(asked().size() == paths.size());
}

TEST_CASE_METHOD(ShortLinks, "permanent redirects: some captures carry none over") {
  SECTION("one that is signed in") {
    night({"--header", "Cookie: user=0123456789abcdef"});
    night({"--header", "Cookie: user=0123456789abcdef"});
  }
  SECTION("one with other settings") {
    night();
    night({"--user-agent", "Another"});
  }
  SECTION("one after 30 days") {
    night();
    day += 30;
    night();
  }
  CHECK(asked().size() == paths.size());
}

TEST_CASE_METHOD(ShortLinks, "permanent redirects: those whose target is gone are asked for") {
  night();
  SECTION("as it answers 404") { server.remove("/page1"); }
  SECTION("as it leads back") { server.redirect("/page1", "/s/1", 301); }
  const auto run = night();
  for (std::size_t link = 1; link < paths.size(); link += 3) {
    CHECK(asked().contains(paths[link]));
    CHECK(run.field(server.url(paths[link]), "source").empty());
  }
}

TEST_CASE_METHOD(ShortLinks, "permanent redirects: all are asked for once one has changed") {
  night();
  for (const auto& path : paths) server.redirect(path, "/new", 301);
  const auto run = night();
  for (const auto& path : paths) {
    CHECK(server.count(path) == 1);
    CHECK(run.field(server.url(path), "location") == server.url("/new"));
  }
  CHECK(run.stored(server).contains("/new"));
}

TEST_CASE("permanent redirects: a short link with a new target is a change, once") {
  const auto [status, target] = GENERATE(table<int, std::string>(
      {{301, "/page1"}, {308, "/page1"}, {302, "/page1"}, {301, "http://elsewhere.test/"}}));
  ShortLinks site{6};
  site.night();
  site.server.redirect("/s/0", target, status);
  const auto run = site.night({"--report", "changed"});
  CHECK(run.summary["changes"] == Json{{"redirected", 1}});
  CHECK(sitekeep({"verify", run.summary.at("report")}).exit_code == 0);
  CHECK_THAT(site.ask({"diff"}).out, Catch::Contains("/s/0") && Catch::Contains(target));
  CHECK(site.night().summary["changes"].empty());
}

TEST_CASE("a temporary redirect that leads elsewhere each night is no change") {
  ShortLinks site{6};
  site.answer_with(302);
  site.night();
  site.server.redirect("/s/0", "/page1", 302);
  CHECK(site.night().summary["changes"].empty());
}

TEST_CASE_METHOD(ShortLinks, "permanent redirects: what --only has found is not forgotten") {
  night();
  night();
  const auto path = *asked().begin();  // Its turn is furthest away.
  server.redirect(path, "/new", 301);
  const auto partial = ask({"capture", "--only", server.url(path), "--report", "never"});
  INFO(partial.err);
  CHECK(partial.exit_code == 0);
  ++day;
  CHECK(night().field(server.url(path), "location") == server.url("/new"));
}

TEST_CASE("permanent redirects: links with a query are carried over too") {
  ShortLinks site{25, "/go?id="};
  site.night();
  const auto run = site.night();
  CHECK(site.asked().size() == 10);
  CHECK(run.field(site.server.url(site.spared()), "source") == "carried");
  CHECK(run.stored(site.server).size() == 4);
}

TEST_CASE_METHOD(ShortLinks, "permanent redirects: no output claims a request that was not made") {
  const auto first = night();
  const auto second = night({"--report", "always"});
  const auto url = server.url(spared());
  const auto time = first.field(url, "fetched_at");
  const std::string report = second.summary.at("report");
  const auto wacz = (dir / "site.wacz").string();
  SECTION("history") {
    const auto history = Json::parse(ask({"history", url, "--json"}).out);
    CHECK(history["versions"][0]["last_seen"] == time);
    CHECK(history["versions"][0]["captures"] == 1);
    CHECK(has(history["notes"].dump(), "not asked for"));
  }
  SECTION("the report") {
    CHECK(has(run_process({"unzip", "-p", report, "*/index.html"}).out, "did not ask for this"));
    CHECK(has(run_process({"unzip", "-p", report, "*.csv"}).out, time + "\",carried"));
  }
  SECTION("an archive that imports the report or the WACZ") {
    REQUIRE(ask({"report", "--format", "wacz", "--output", wacz}).exit_code == 0);
    for (const auto& input : {report, wacz}) {
      archive = input + ".archive";
      REQUIRE(ask({"import", input}).exit_code == 0);
      CHECK(has(ask({"history", url}).out + ask({"history", url}).err, "not asked for"));
      const auto folder =
          std::ranges::max(std::filesystem::directory_iterator{archive / "captures"}).path();
      CHECK(has(read_bytes(folder / "manifest.jsonl"), url + "\""));
      CHECK(Json::parse(read_bytes(folder / "capture.json")).at("started_at") > time);
    }
  }
}

TEST_CASE_METHOD(ShortLinks,
                 "permanent redirects: a carried line outlasts the capture that asked") {
  night();
  day += 5;
  night();
  const auto url = server.url(spared());
  REQUIRE(ask({"retain", "--for", "3d", "--reason", "Policy"}).exit_code == 0);
  REQUIRE(ask({"expire", "--reason", "Policy", "--yes"}).exit_code == 0);
  CHECK(has(ask({"history", url}).err, "expired"));
  CHECK(ask({"verify"}).exit_code == 0);
  CHECK(ask({"report", "--format", "wacz"}).exit_code == 0);
  night();
  CHECK(asked().size() == 10);
}

TEST_CASE_METHOD(ShortLinks, "permanent redirects: an erasure reaches the carried record") {
  const auto first = night();
  const auto second = night();
  const auto url = server.url(spared());
  const auto record = "WARC-Target-URI: " + url + "\r\n";
  REQUIRE(has(second.file("00000.warc.gz"), record));
  const auto erasure = ask({"erase", url, "--reason", "Request 1", "--yes"});
  INFO(erasure.err);
  REQUIRE(erasure.exit_code == 0);
  for (const auto& run : {first, second, night()}) CHECK(!has(run.file("00000.warc.gz"), record));
  CHECK(ask({"verify"}).exit_code == 0);
}

}  // namespace
}  // namespace sitekeep::test
