#include <fmt/format.h>
#include <catch2/catch.hpp>

#include <ctime>

#include "tests/end_to_end/capture/listing_sites.hpp"

namespace sitekeep::test {

namespace {

/// Articles whose links to a reply form, under a parameter that no rule knows, give them again.
void serve_blog(FixtureServer& site) {
  site.serve("/", links({"/post"}));
  site.handle("/post", [](const Request& request) {
    std::string page = "<link rel=canonical href=/post><h1>Opening hours</h1><p>We open at nine.";
    for (int i = 1; i <= 10; ++i)
      page += fmt::format("<p>Comment {0} <a rel=nofollow href='?answer={0}'>Reply</a>", i);
    return html(page + (request.target == "/post" ? "" : "<p>Cancel this"));
  });
}

}  // namespace

TEST_CASE("views of a page are left out by their pattern, and each flag brings them back") {
  const TempDir dir;
  FixtureServer site;
  serve_blog(site);

  const auto run = capture(site.url(), dir / "plain");

  CHECK(run.exit() == 0);
  CHECK(run.stored(site) == std::set<std::string>{"/", "/post", "/post?answer=1"});
  CHECK(run.field(site.url("/post?answer=7"), "reason") == "duplicate");
  const auto& pattern = run.summary.at("left_out").at(0);
  CHECK(pattern.at("pattern") == "/post?answer=*");
  CHECK(pattern.at("count") == 9);
  CHECK(capture(site.url(), dir / "included", {"--include", "answer="}).stored(site).size() == 12);
  CHECK(capture(site.url(), dir / "all", {"--keep-views"}).stored(site).size() == 12);
}

TEST_CASE("noindex, nofollow and a wrong canonical lose no page with content of its own") {
  const TempDir dir;
  FixtureServer site;
  std::string list = "<h1>Board</h1>";
  for (int i = 1; i <= 40; ++i) list += fmt::format("<a rel=nofollow href='/?no={}'>Read</a> ", i);
  site.handle("/", [list](const Request& request) {
    const auto own = request.target == "/" ? "" : "<p>The fee is " + request.target.substr(5);
    return html("<meta name=robots content=noindex><link rel=canonical href=/>" + list + own);
  });

  CHECK(capture(site.url(), dir.path()).stored(site).size() == 41);
}

TEST_CASE(
    "a shop's filters give every item and the plain list, in few requests, and always alike") {
  const TempDir dir;
  FixtureServer site;
  serve_shop(site);

  const auto run = capture(site.url(), dir / "fast", {"--concurrency", "8"});

  CHECK(run.exit() == 0);
  for (int item = 1; item <= 12; ++item)
    CHECK(run.stored(site).contains(fmt::format("/item/{}", item)));
  CHECK(run.stored(site).contains("/shop?page=2"));
  CHECK(run.stored(site).contains("/shop?page=3"));
  CHECK(site.count("/shop") < 120);  // Of more than 2,400 lists.
  CHECK_FALSE(run.summary.at("left_out").empty());

  const auto slow = capture(site.url(), dir / "slow", {"--concurrency", "1"});
  REQUIRE(slow.manifest.size() == run.manifest.size());
  for (const auto& [url, line] : run.manifest) {
    for (const auto* name : {"state", "reason", "via", "depth", "sha256", "pattern"})
      CHECK(slow.field(url, name) == run.field(url, name));
  }
}

TEST_CASE("an address that carries the time is one URL, and an id that looks like a time stays") {
  const TempDir dir;
  FixtureServer site;
  site.handle("/", [](const Request&) {
    return html(fmt::format("<img src='/logo?t={}'><a href='/news?t=1500000000'>old</a>",
                            std::time(nullptr)));
  });
  site.serve("/logo", "GIF89a", "image/gif");
  site.serve("/news", "Old news");

  CHECK(capture(site.url(), dir.path()).stored(site) ==
        std::set<std::string>{"/", "/logo", "/news?t=1500000000"});
}

TEST_CASE("a dry run shows the URLs by pattern, and stores nothing") {
  const TempDir dir;
  FixtureServer site;
  serve_blog(site);

  const auto result = sitekeep({"capture", site.url(), "--dry-run", "--json"}, {.cwd = dir.path()});

  REQUIRE(result.exit_code == 0);
  const auto answer = Json::parse(result.out);
  CHECK(answer.at("captured").at(0).at("count") == 2);
  CHECK(answer.at("left_out").at(0).at("pattern") == "/post?answer=*");
  CHECK(std::filesystem::is_empty(dir.path()));
}

}  // namespace sitekeep::test
