#include <fmt/format.h>

#include "tests/end_to_end/finding/hit_pages.hpp"
#include "tests/end_to_end/reading/room_beside_browser.hpp"

namespace sitekeep::test {
namespace {

/// The room's search screen, in Chromium.
struct SearchScreen {
  explicit SearchScreen(const KeptSite& site)
      : browser{serve_beside_browser(site.archive, site.dir / "ready.json")} {
    const auto room = Json::parse(read_bytes(site.dir / "ready.json"));
    address = room.at("url").get<std::string>() + "archive/search";
    browser.open(fmt::format("{}?token={}", room.at("url").get<std::string>(),
                             room.at("token").get<std::string>()));
  }

  void search(const std::string& query) {
    browser.open(address);
    browser.click("#query");
    browser.type(query);
    browser.follow("[role=search] button");
  }

  Browser browser;
  std::string address;
};

}  // namespace

TEST_CASE("the button and Enter both keep the words and the dates") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  KeptSite site;
  site.page("/fees", "<p>Bicycles and dogs");
  capture_on(site, "2025-03-01");
  SearchScreen screen{site};
  auto& browser = screen.browser;
  browser.open(screen.address + "?q=bicycles&from=2025-02-01&to=2025-04-01");
  browser.click("#query");
  browser.type(" dogs");
  browser.follow("[role=search] button");
  CHECK(browser.evaluate("location.search") == "?q=bicycles+dogs&from=2025-02-01&to=2025-04-01");
  browser.click("#query");
  browser.type(" cats");
  browser.press("Enter");
  browser.wait_until("location.search.includes('cats') && document.readyState == 'complete'");
  CHECK(browser.evaluate("location.search") ==
        "?q=bicycles+dogs+cats&from=2025-02-01&to=2025-04-01");
  CHECK(browser.evaluate("document.querySelectorAll('[name=q]').length") == "1");
}

TEST_CASE("a hit in the room opens at its words, marked") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  KeptSite site;
  add_hard_hits(site);
  site.capture({"--no-render"});
  SearchScreen screen{site};
  for (const auto& [query, html, marked] : kHardHits) {
    INFO(query);
    screen.search(query);
    screen.browser.follow(".hits a.name");
    CHECK(screen.browser.evaluate("[...document.querySelectorAll('sitekeep-mark')].map((mark) => "
                                  "mark.textContent).join('|')") == marked);
    CHECK(screen.browser.evaluate(kHitIsInSight) == "true");
  }
}

TEST_CASE("a marked copy keeps text as text, and says when it lacks the words") {
  KeptSite site;
  site.page("/page", "<p>&lt;script>fee&lt;/script><img alt=harbour><textarea>fee</textarea>");
  site.server.serve("/a.txt", "<b>A fee</b>", "text/plain");
  site.link("/a.txt");
  const auto id = site.capture({"--no-render"});
  const ServedRoom room{{site.archive}};
  const auto copy = [&](const std::string& query, const std::string& path) {
    return room.get(fmt::format("/archive/hit?q={}&copy={}/{}", query, id, site.server.url(path)))
        .body;
  };
  CHECK_THAT(copy("fee", "/page"), Contains(">fee</sitekeep-mark>&lt;/script") &&
                                       Contains("<textarea>fee<") && !Contains("<script"));
  CHECK_THAT(copy("fee", "/a.txt"), Contains(">fee</sitekeep-mark>&lt;/b"));
  CHECK_THAT(copy("harbour", "/page"), Contains("searched for are not in this copy"));
}

}  // namespace sitekeep::test
