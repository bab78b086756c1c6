#include <fmt/format.h>
#include <catch2/catch.hpp>

#include <ctime>
#include <sstream>

#include "tests/end_to_end/capture/captured.hpp"

namespace sitekeep::test {

namespace {

std::map<std::string, std::string> parameters_in(const Request& request) {
  std::map<std::string, std::string> found;
  std::istringstream query{
      request.target.substr(std::min(request.path.size() + 1, request.target.size()))};
  for (std::string pair; std::getline(query, pair, '&');)
    found[pair.substr(0, pair.find('='))] = pair.substr(pair.find('=') + 1);
  return found;
}

/// Twelve items, four to a page, with filters and orders that combine freely.
Reply shop_list(const Request& request) {
  const auto chosen = parameters_in(request);
  const auto number = [&](const char* name) {
    return chosen.contains(name) ? std::stoi(chosen.at(name)) : 0;
  };
  const auto link_with = [&](const char* name, int value) {
    auto changed = chosen;
    changed.erase("page");
    changed[name] = std::to_string(value);
    std::string target = "/shop";
    for (const auto& [key, text] : changed)
      target += fmt::format("{}{}={}", target.size() == 5 ? '?' : '&', key, text);
    return fmt::format("<a href='{}'>{} {}</a> ", target, name, value);
  };
  std::vector<int> items;
  for (int item = 1; item <= 12; ++item) {
    if ((number("colour") == 0 || item % 6 + 1 == number("colour")) &&
        (number("size") == 0 || item % 5 + 1 == number("size")))
      items.push_back(item);
  }
  std::ranges::sort(items, {}, [&](int item) { return item * (number("sort") + 1) % 13; });
  std::string page = "<title>Shop</title><p>";
  for (const auto* name : {"colour", "size", "sort", "brand"}) {
    for (int value = 1; value <= 6; ++value) page += link_with(name, value);
  }
  for (std::size_t i = 0; i < items.size(); ++i) {
    const auto sheet = static_cast<int>(i / 4) + 1;
    if (sheet == std::max(number("page"), 1))
      page += fmt::format("<p><a href=/item/{0}>Jacket {0}</a>", items[i]);
    if (i % 4 == 0 && sheet > 1) page += "<p>" + link_with("page", sheet);
  }
  return html(page);
}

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
  CHECK(run.stored(site) == std::set<std::string>{"/", "/post"});
  CHECK(site.count("/post") == 4);
  CHECK(run.field(site.url("/post?answer=7"), "reason") == "not_sampled");
  const auto& pattern = run.summary.at("left_out").at(0);
  CHECK(pattern.at("pattern") == "/post?answer=*");
  CHECK(pattern.at("count") == 7);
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
  site.serve("/", links({"/shop"}));
  site.handle("/shop", shop_list);
  site.fallback([](const Request& request) {
    return request.path.starts_with("/item/") ? html("All about " + request.path) : Reply{404};
  });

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
