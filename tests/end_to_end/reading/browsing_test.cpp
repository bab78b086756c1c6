#include <fmt/format.h>

#include "tests/end_to_end/custody/copied_site.hpp"
#include "tests/end_to_end/reading/room_beside_browser.hpp"
#include "tests/end_to_end/reading/served_room.hpp"
#include "tests/support/browser.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

namespace {

/// Two captures, between which both pages changed. Any script that runs opens a dialog.
struct ScriptedFees : KeptSite {
  ScriptedFees() {
    server.serve("/site.css", "p { color: rgb(1, 2, 3) }", "text/css");
    server.serve(
        "/mark.svg",
        R"(<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"><script>alert(2)</script></svg>)",
        "image/svg+xml");
    night("2025-03-01", "four euros");
    night("2025-04-01", "five euros");
  }

  void night(const std::string& day, const std::string& fee) {
    page("/fees",
         "<title>Fees &lt;img src=x onerror=alert(3)></title><link rel=stylesheet "
         "href=site.css><script>alert(1)</script>"
         "<img src=mark.svg><iframe src=mark.svg></iframe><a id=terms "
         "href=terms>Terms</a><div style='height:3000px'></div><p>The fee is " +
             fee);
    page("/terms", "<title>Terms</title><p>Terms of " + day + ", in " + fee);
    capture_on(*this, day);
  }
};

/// A reader who has entered the room with its token. Each case opens the screen that it starts on.
struct BrowsingReader : CopyOf<ScriptedFees> {
  BrowsingReader() {
    const auto room = Json::parse(read_bytes(dir / "ready.json"));
    origin = room.at("url");
    open("?token=" + room.at("token").get<std::string>());
  }

  void open(const std::string& screen) const { browser.open(origin + screen); }
  [[nodiscard]] std::string text() const { return browser.evaluate("document.body.innerText"); }

  /// Goes from the calendar to the first capture's copy of a page.
  void open_first_copy_of(const std::string& path) const {
    open("archive/");
    browser.follow("a.day");
    browser.follow("main a[href*='pages?']");
    browser.follow("a.name[href$='" + path + "']");
  }

  void check_nothing_captured_ran() const {
    CHECK(browser.dialogs().empty());
    for (const auto& request : browser.requests())
      CHECK_THAT(request, Catch::StartsWith(origin) || Catch::StartsWith("data:"));
  }

  mutable Browser browser{serve_beside_browser(archive, dir / "ready.json")};
  std::string origin;
};

/// Has flagged one change with a note and approved the other, by keyboard, and now reads Korean.
struct KoreanReviewer : BrowsingReader {
  KoreanReviewer() {
    open("archive/");
    browser.follow("nav a[href$='/review']");
    for (const auto* key : {"j", "n"}) browser.press(key);
    browser.type("Ask <b>Finance");
    for (const auto* key : {"Escape", "f"}) browser.press(key);
    browser.wait_until(
        "document.querySelectorAll('.verdict-form').length == 1 && "
        "document.activeElement.matches('li')");
    browser.press("a");
    browser.wait_until("document.querySelector('#progress')?.innerText.includes('All reviewed')");
    browser.follow("#language");
  }
};

}  // namespace

TEST_CASE("the overview shows a site's state, and leads to its calendar of changes") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& reader = built_once<BrowsingReader>();
  auto& browser = reader.browser;
  reader.open("");
  CHECK_THAT(reader.text(), Contains("Overdue") && Contains("2 changes"));
  browser.follow("main a.name");
  CHECK(browser.evaluate("document.querySelectorAll('a.day.changed').length") == "1");
  reader.check_nothing_captured_ran();
}

TEST_CASE("a copy in the room shows with its style and its picture") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& reader = built_once<BrowsingReader>();
  auto& browser = reader.browser;
  reader.open_first_copy_of("/fees");
  CHECK(browser.evaluate("getComputedStyle(document.querySelector('p')).color + "
                         "document.images[0].naturalWidth") == "rgb(1, 2, 3)7");
  reader.check_nothing_captured_ran();
}

TEST_CASE("a link in a copy keeps to its date, and the bar leads to the later version") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& reader = built_once<BrowsingReader>();
  reader.open_first_copy_of("/fees");
  reader.browser.follow("#terms");
  CHECK_THAT(reader.text(), Contains("Terms of 2025-03-01"));
  reader.browser.follow("sitekeep-bar a[href*='to=later']");
  CHECK_THAT(reader.text(), Contains("Terms of 2025-04-01"));
  reader.check_nothing_captured_ran();
}

TEST_CASE("two versions of a page are compared side by side") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& reader = built_once<BrowsingReader>();
  auto& browser = reader.browser;
  reader.open("archive/2999/" + reader.server.url("/terms"));
  browser.follow("sitekeep-bar a[href*='versions']");
  browser.follow("button[value=side]");
  CHECK(browser.evaluate("[...document.querySelectorAll('.sides p')].map((p) => "
                         "p.innerText.includes('four')).join()") == "true,false");
  CHECK_THAT(browser.evaluate("frames[0].document.body.innerText"),
             Contains("Terms of 2025-03-01"));
  reader.check_nothing_captured_ran();
}

TEST_CASE("a search in the room finds words that are gone, and opens the copy at them") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& reader = built_once<BrowsingReader>();
  auto& browser = reader.browser;
  reader.open("archive/");
  browser.click("#query");
  browser.type("\"fee is four\"");
  browser.press("Enter");
  browser.wait_until("document.querySelector('.hits')");
  CHECK_THAT(reader.text(), Contains("Gone by 2025-04-01") && Contains("<img src=x"));
  browser.follow(".hits a.name");
  browser.wait_until("scrollY > 1000");
  browser.evaluate("history.back()");
  browser.wait_until("document.querySelector('.hits')");
  reader.check_nothing_captured_ran();
}

TEST_CASE("a captured SVG runs no script when it is opened by itself") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& reader = built_once<BrowsingReader>();
  for (const auto* form : {"", "sv_"})
    reader.open(fmt::format("archive/2999{}/{}", form, reader.server.url("/mark.svg")));
  reader.check_nothing_captured_ran();
}

TEST_CASE("verdicts that are given by keyboard go into the ledger") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto entries = built_once<KoreanReviewer>().ask({"log"}).at("entries");
  CHECK(entries.at(0).at("verdict") == "flagged");
  CHECK(entries.at(1).at("verdict") == "approved");
  CHECK(entries.at(0).at("url") != entries.at(1).at("url"));
}

TEST_CASE("the ledger's screen shows a note as text, in the reader's language") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& reader = built_once<KoreanReviewer>();
  reader.open("archive/");
  reader.browser.follow("nav a[href$='/ledger']");
  CHECK_THAT(reader.text(), Contains("Ask <b>Finance") && Contains("관리 대장"));
  reader.check_nothing_captured_ran();
}

TEST_CASE("the room's Korean screens are whole on a phone") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  const auto& reader = built_once<KoreanReviewer>();
  auto& browser = reader.browser;
  browser.send("Emulation.setDeviceMetricsOverride",
               R"({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false})");
  for (const std::string screen :
       {"", "pages", "compare?view=side", "review?show=all", "search?q=fee"}) {
    reader.open("archive/" + screen);
    CHECK(browser.evaluate("document.documentElement.scrollWidth <= innerWidth") == "true");
    CHECK_THAT(reader.text(), !Contains("room_"));
  }
  browser.send("Emulation.clearDeviceMetricsOverride");
  reader.check_nothing_captured_ran();
}

}  // namespace sitekeep::test
