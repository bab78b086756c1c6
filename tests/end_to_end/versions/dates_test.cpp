#include "common/base/digest.hpp"
#include "tests/end_to_end/reading/unpacked_report.hpp"
#include "tests/end_to_end/versions/versioned_site.hpp"
#include "tests/support/pdf.hpp"
#include "tests/support/shown_text.hpp"

namespace sitekeep::test {

TEST_CASE("ticks outlast a change of folder, and the download is of the chosen date") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  VersionedSite site;
  for (int number = 0; number < 41; ++number) site.page(fmt::format("/docs/{}", number), "<p>Page");
  site.page("/fees", "<title>Our charges</title><p>Four");
  site.night();
  site.night();
  RoomReader reader{site};
  const auto sent = [&] {
    reader.evaluate(R"(document.getElementById('ticks').addEventListener('submit', (event) => {
      event.preventDefault();
      window.sent = [...new FormData(event.target).values()].sort().join(' ');
    }))");
    reader.click(".picked button");
    return reader.evaluate("window.sent");
  };

  reader.go("pages");
  reader.evaluate("document.getElementById('date').focus()");
  reader.press("ArrowDown");
  reader.click("[value$='/fees']");
  CHECK(sent() == site.ids[0] + ' ' + site.server.url("/fees"));
  reader.follow("a.folder");
  reader.click("[value$='/docs/0']");
  CHECK(sent() ==
        fmt::format("{} {} {}", site.ids[0], site.server.url("/docs/0"), site.server.url("/fees")));
  CHECK_THAT(reader.evaluate("JSON.stringify(sessionStorage)") + reader.text("#elsewhere"),
             Contains("/fees") && !Contains("Our charges"));
  reader.evaluate("history.back()");
  reader.wait_until(
      "document.querySelector('a.folder') && document.querySelector('#count b').innerText == 2");
  reader.click("#untick");
  CHECK(reader.evaluate("document.querySelectorAll('input:checked').length") == "0");
  CHECK(reader.errors().empty());
}

TEST_CASE("a page that failed that night is shown as an older copy, and the date stays") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  VersionedSite site;
  site.page("/fees", "<p>Four euros");
  site.night();
  site.server.serve("/fees", Reply{503, {}, "Later"});
  site.night();
  RoomReader reader{site};

  reader.go("pages");
  reader.follow("a.name[href$='/fees']");
  CHECK_THAT(reader.text("sitekeep-bar mark"), Contains("capture of 2025-03-02") &&
                                                   Contains("503") &&
                                                   Contains("older copy, of 2025-03-01"));
  CHECK_THAT(sheets_of(reader.print()).at(0), Contains("Four euros") && Contains("503") &&
                                                  Contains("older copy") && !Contains("Versions"));
  reader.follow("sitekeep-bar a[href*='pages?']");
  CHECK(reader.evaluate("document.getElementById('date').value") == site.ids[1]);
  CHECK_THAT(site.get("versions?url=" + site.server.url("/fees")).body, Contains("503"));
  CHECK_THAT(site.get("20250302/" + site.server.url("/fees"), {"-H", "Accept-Language: ko"}).body,
             Contains("<mark>2025-03-02") && !Contains("server"));
  CHECK_THAT(site.get("20250301/" + site.server.url("/fees")).body, !Contains("<mark>"));
}

TEST_CASE("a copy is marked as older after a failed run, but not after a capture of another page") {
  VersionedSite site;
  site.page("/fees", "<p>Four euros");
  site.page("/terms", "<p>Terms <a href=fees>Fees</a>");
  site.night();
  site.night({"--no-render", "--only", site.server.url("/terms")});
  const auto fees = site.server.url("/fees");
  CHECK_THAT(site.get(site.ids[1] + '/' + fees).body, Contains("Four") && !Contains("<mark>"));
  CHECK_THAT(site.get("pages").body, Contains(fees));
  CHECK_THAT(site.compared(0, 1, "/fees"), !Contains(kGreenBox));

  site.server.serve("/robots.txt", Reply{503, {}, "Later"});
  site.ask({"capture", site.server.url(), "--attempts", "1", "--no-render"}, 75);
  CHECK_THAT(site.get("2999/" + fees).body,
             Contains("failed, and made no capture") && Contains("older copy"));
}

TEST_CASE("a printed copy and an exhibit's PDF say that they show what the page hid") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  VersionedSite site;
  site.page("/fees",
            "<style>:where(html){&:not(.up){display:none}}</style>"
            "<p>The monthly fee is four euros, and the first month is free.");
  site.night();
  const std::string zip =
      site.ask({"exhibit", "/fees", "--output", site.dir / "x.zip"}).at("exhibit");
  RoomReader reader{site};
  reader.go(site.ids[0] + '/' + site.server.url("/fees"));

  for (const auto& pdf : {reader.print(), run_process({"unzip", "-p", zip, "*/exhibit.pdf"}).out})
    CHECK_THAT(sheets_of(pdf).back(), Contains("monthly fee") && Contains("hid at first"));
}

TEST_CASE("a copy for a missed night says that no capture covers it") {
  VersionedSite site;
  site.page("/fees", "<p>Four euros");
  site.night();
  site.days += 2;
  site.night();
  const auto copy = [&](const std::string& when) {
    return site.get(when + '/' + site.server.url("/fees")).body;
  };

  CHECK_THAT(copy("20250302"), Contains("No capture covers 2025-03-02.") && Contains("older copy"));
  CHECK_THAT(copy("202504"), Contains("No capture covers 2025-04-30."));
  for (const auto& when : Words{"20250301", "20250304", site.ids[0]})
    CHECK_THAT(copy(when), Contains("Four euros") && !Contains("<mark>"));
}

TEST_CASE("a copy for a night that is lost says that the archive is damaged") {
  VersionedSite site;
  site.page("/fees", "<p>Four euros");
  site.night();
  site.night();
  std::filesystem::remove_all(site.archive / "captures" / site.ids[1]);

  CHECK_THAT(site.get("20250302/" + site.server.url("/fees")).body, Contains("is damaged"));
}

TEST_CASE("the room does not deny a hold whose entry is lost") {
  VersionedSite site;
  site.page("/fees", "<p>Four euros");
  site.night();
  site.ask({"hold", "case", "--reason", "A test"});
  std::filesystem::remove(site.archive / "ledger/000001.json");

  CHECK_THAT(site.get("ledger").body, Contains("a hold may be missing") && !Contains("No hold"));
}

TEST_CASE("a download names each ticked page that its date lacks") {
  VersionedSite site;
  site.page("/fees", "<p>Four euros");
  site.night();
  site.page("/offer", "<p>New");
  site.night();

  const auto answer = site.get(fmt::format("exhibit?at={}&url={}&url={}", site.ids[0],
                                           site.server.url("/fees"), site.server.url("/offer")));
  CHECK(answer.status == 404);
  CHECK_THAT(answer.body,
             Contains(site.server.url("/offer")) && Contains("untick") && !Contains("/fees</p>"));
}

namespace {

/// On the second night, each of these pages goes in a way of its own.
struct ShrinkingSite : VersionedSite {
  ShrinkingSite() {
    for (const auto& each : causes) page(each.first, "<p>Once at " + each.first);
    night();
    server.serve("/signin",
                 "<title>Sign in</title><form><input name=u><input type=password></form>");
    server.redirect("/members", "/login?next=/members");
    server.redirect("/account", "/signin");
    server.serve("/staff", Reply{401, {}, "No"});
    server.remove("/offer");
    night();
  }

  std::map<std::string, std::string> causes{{"/members", "behind a login"},
                                            {"/account", "behind a login"},
                                            {"/staff", "401"},
                                            {"/offer", "404"}};
};

}  // namespace

TEST_CASE("in the room, a page that has gone gives the cause, the date and its last version") {
  ShrinkingSite site;
  site.night();

  for (const auto& [path, cause] : site.causes) {
    const auto answer = site.get("20250303/" + site.server.url(path));
    CHECK(answer.status == 404);
    CHECK_THAT(
        answer.body,
        Contains(cause) && Contains("capture of 2025-03-03") && !Contains("a tool") &&
            Contains(site.ids[0] + '/' + site.server.url(path) + "\">Open its last version"));
  }
}

TEST_CASE(
    "in a report, a link to a page that has gone gives the cause, the date and its last version") {
  if (const auto why = Browser::unavailable(); !why.empty()) SKIP(why);
  ShrinkingSite site;
  const std::filesystem::path index = unpacked_report(site).substr(std::size("file://") - 1);
  const auto home =
      index.parent_path() / "data/view" / (sha256_hex(site.server.url()).substr(0, 32) + ".html");
  Browser browser;

  int number = 0;
  for (const auto& [path, cause] : site.causes) {
    browser.open(file_url(home));
    browser.click(fmt::format("body > a:nth-of-type({})", ++number));
    CHECK_THAT(shown_text(browser, ":target"),
               Contains(cause) && Contains("capture of 2025-03-02") && !Contains("a tool"));
    browser.follow(":target a");
    CHECK_THAT(browser.evaluate("document.body.innerText"), Contains("Once at " + path));
  }
}

TEST_CASE(
    "a later report has its own date in such a note, though it takes over the last one's copies") {
  ShrinkingSite site;
  for (const auto* day : {"2025-03-03", "2025-03-04"}) {
    const auto made =
        site.run({"capture", site.server.url(), "--attempts", "1", "--no-render", "--json"},
                 with_clock(fmt::format("@{} 00:00:00", day), {.env = {{"TZ", "UTC"}}}));
    const std::string report = Json::parse(made.out).at("report");
    CHECK_THAT(run_process({"unzip", "-p", report, "*/view/*"}).out,
               Contains(fmt::format("in the capture of {}", day)) &&
                   Contains("has it in capture " + site.ids[0]));
  }
}

}  // namespace sitekeep::test
