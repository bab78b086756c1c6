#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "common/base/timestamp.hpp"
#include "tests/report/pages/opened_report.hpp"
#include "tests/support/built_once.hpp"
#include "tests/support/fixture_server.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;

/// A small site, captured for real.
struct CapturedFerry {
  CapturedFerry() {
    page("/", "Home",
         "<a href=fares>f</a><a href=/안내>k</a><a href=news>n</a><a href=gone>g</a>"
         "<a href=private>p</a><a href=one>r</a><a href=terms.txt>t</a>");
    page("/fares", "Fares", "<p>An adult pays ten euros.</p><a href=gone>g</a><script>0</script>");
    page("/%EC%95%88%EB%82%B4", "이용 방법", "<p>여객선은 매일 출항합니다.</p>");
    page("/news", "News", "<p>The pier is closed on Monday.</p>");
    server.serve("/terms.txt", "Refunds take a fortnight.", "text/plain");
    server.serve("/private", Reply{.status = 403});
    server.redirect("/one", "/two");
    server.redirect("/two", "/fares");
    capture();
  }

  void page(const std::string& path, const std::string& title, const std::string& body) {
    server.serve(path, "<!DOCTYPE html><meta charset=utf-8><title>" + title + "</title>" + body);
  }

  void capture() const {
    const auto result = sitekeep({"capture", server.url(), "--archive", dir / "archive", "--report",
                                  "never", "--operator", "Records Office"});
    INFO(result.err);
    REQUIRE(result.exit_code == 3);
  }

  void change_and_capture() {
    page("/fares", "Fares", "<p>An adult pays twelve euros.</p><a href=gone>g</a>");
    server.remove("/news");
    capture();
  }

  TempDir dir;
  FixtureServer server{{.etags = true}};
};

/// The report of the ferry's first capture, in Chromium.
struct FirstFerryReport : CapturedFerry {
  /// Opened afresh, without an earlier case's search.
  OpenedReport& front_page() const {
    report.open("index.html");
    return report;
  }

  mutable OpenedReport report{repacked_bag(dir, "first")};
  std::size_t requests_on_opening = report.browser.requests().size();
};

TEST_CASE("the front page names the operator, the outcome and the capture's digest") {
  NEED_BROWSER();
  auto& report = built_once<FirstFerryReport>().front_page();
  CHECK_THAT(report.text("header"), Contains("Records Office") && Contains("Finished, with gaps") &&
                                        Contains(sha256_of_file(report.bag / "data/capture.json")));
  CHECK_THAT(report.text("#changes"), Contains("first capture") && !Contains("Added"));
  report.check_quiet();
}

TEST_CASE("the front page lists gaps, broken links and chains of redirects") {
  NEED_BROWSER();
  const auto& site = built_once<FirstFerryReport>();
  auto& report = site.front_page();
  CHECK(report.text("#gaps .name") == site.server.url("/private"));
  CHECK(report.text("#broken .name") == site.server.url("/gone"));
  CHECK(report.text("#broken li li") == site.server.url("/") + "\n" + site.server.url("/fares"));
  CHECK(report.text("#redirects .name") == site.server.url("/one"));
  CHECK(report.text("#redirects li li") ==
        site.server.url("/two") + "\n" + site.server.url("/fares"));
}

TEST_CASE("the front page loads the pages' text only for a search") {
  NEED_BROWSER();
  CHECK(built_once<FirstFerryReport>().requests_on_opening == 1);
}

TEST_CASE("the front page finds a page by its title or its address, however that is written") {
  NEED_BROWSER();
  const auto& site = built_once<FirstFerryReport>();
  auto& report = site.front_page();
  CHECK(report.search("FARES") == "Fares");
  CHECK(report.search("안내") == "이용 방법");
  CHECK(report.search("\u110B\u1161\u11AB\u1102\u1162") == "이용 방법");
  CHECK(report.search(site.server.url("/%ec%95%88%eb%82%b4#top")) == "이용 방법");
  report.check_quiet();
}

TEST_CASE("the front page finds a file by its text or its digest") {
  NEED_BROWSER();
  const auto& site = built_once<FirstFerryReport>();
  auto& report = site.front_page();
  CHECK(report.search("출항") == "이용 방법");
  CHECK(report.search("fortnight") == site.server.url("/terms.txt"));
  CHECK(report.search(sha256_hex("Refunds take a fortnight.")) == site.server.url("/terms.txt"));
  report.check_quiet();
}

TEST_CASE("the front page takes words in any order, but a phrase or a pattern literally") {
  NEED_BROWSER();
  auto& report = built_once<FirstFerryReport>().front_page();
  CHECK(report.search("\"closed pier\"").empty());
  CHECK(report.search("(.*").empty());
  CHECK(report.search("closed news pier") == "News");
  CHECK(report.text("#rows mark") == "closed");
  report.check_quiet();
}

TEST_CASE("the front page's list is filtered by state and by kind") {
  NEED_BROWSER();
  const auto& site = built_once<FirstFerryReport>();
  auto& report = site.front_page();
  CHECK(report.filter("state", "gap") == site.server.url("/private"));
  report.filter("state", "stored");
  CHECK(report.filter("kind", "page") == "Home\n이용 방법\nFares\nNews");
  report.check_quiet();
}

TEST_CASE("the front page leads to the copy of the home page") {
  NEED_BROWSER();
  auto& report = built_once<FirstFerryReport>().front_page();
  report.browser.follow("#home");
  CHECK_THAT(report.text("title"), Contains("Home"));
  report.check_quiet();
}

TEST_CASE("the keyboard alone finds a page and opens its viewing copy") {
  NEED_BROWSER();
  auto& report = built_once<FirstFerryReport>().front_page();
  report.browser.press("/");
  report.browser.type("adult");
  report.wait_for_rows();
  for (const auto* key : {"Enter", "Tab", "Enter"}) report.browser.press(key);
  report.browser.wait_until(
      "location.pathname.includes('/data/view/') && document.readyState == 'complete'");
  CHECK_THAT(report.text("body"), Contains("An adult pays ten euros."));
  report.check_quiet();
}

/// The report of a second capture, in which the fares changed and the news are gone.
struct SecondFerryReport : CapturedFerry {
  SecondFerryReport() {
    change_and_capture();
    report.emplace(repacked_bag(dir, "second"));
  }

  std::filesystem::path first = repacked_bag(dir, "first");
  std::string first_id = storage::Archive{dir / "archive"}.finished_ids().front();
  mutable std::optional<OpenedReport> report;  ///< Each case opens its page afresh.
};

TEST_CASE(
    "the front page tells changed URLs from unchanged ones, and counts them for each capture") {
  NEED_BROWSER();
  auto& report = built_once<SecondFerryReport>().report.value();
  report.open("index.html");
  CHECK(report.filter("state", "changed") == "Fares\nNews");
  CHECK_THAT(report.filter("state", "not_modified"), Contains("Home") && !Contains("Fares"));
  CHECK(report.text("#history td:nth-child(3)") == "0\n2");
  report.check_quiet();
}

TEST_CASE("the front page shows changed words, gaps and URLs without script") {
  NEED_BROWSER();
  auto& report = built_once<SecondFerryReport>().report.value();
  report.browser.send("Emulation.setScriptExecutionDisabled", R"({"value": true})");
  report.browser.open(file_url(report.bag / "index.html"));
  CHECK(report.text("#changes .tag") == "Removed\nChanged");
  CHECK_THAT(report.text("#changes del"), Contains("ten") && !Contains("adult"));
  CHECK_THAT(report.text("#changes ins"), Contains("twelve") && !Contains("adult"));
  CHECK_THAT(report.text("#gaps"), Contains("access is forbidden"));
  CHECK_THAT(report.text("noscript li"), Contains("/안내"));
  report.browser.send("Emulation.setScriptExecutionDisabled", R"({"value": false})");
  report.check_quiet();
}

TEST_CASE("a change leads to both versions") {
  NEED_BROWSER();
  auto& report = built_once<SecondFerryReport>().report.value();
  for (const auto& [link, words] : {std::pair{"first", "ten euros"}, {"last", "twelve euros"}}) {
    report.open("index.html");
    report.browser.follow(fmt::format("#changes li:last-child .links a:{}-child", link));
    CHECK_THAT(report.text("body"), Contains(words));
    CHECK(report.browser.evaluate("document.scripts.length") == "0");
  }
  report.check_quiet();
}

TEST_CASE("a later capture does not alter the seal of an earlier one's report") {
  NEED_BROWSER();
  const auto& site = built_once<SecondFerryReport>();
  CHECK(read_bytes(repacked_bag(site.dir, "again", {"--capture", site.first_id}) /
                   "tagmanifest-sha256.txt") == read_bytes(site.first / "tagmanifest-sha256.txt"));
}

TEST_CASE("long lists go on in further pages, and lose nothing") {
  NEED_BROWSER();
  StagedArchive site;
  constexpr int kGaps = 1100;
  for (int n = 0; n < kGaps; ++n) {
    site.capture.entries.push_back({.url = fmt::format("https://example.test/x/{}/", n),
                                    .reason = Reason::max_urls,
                                    .gap = true});
  }
  site.capture.store("https://example.test/z", "text/html", "The very last page").title = "Last";
  site.capture.finish();
  OpenedReport report{repacked_bag(site.dir, "out")};

  const auto first_rows = report.text("#rows .name");
  report.browser.click("#next");
  report.wait_for_rows();
  CHECK(report.text("#status") == "51 to 100 of 1,111");
  report.browser.click("#previous");
  report.wait_for_rows();
  CHECK(report.text("#rows .name") == first_rows);
  CHECK(report.search("\"very last\"") == "Last");

  report.search("");
  auto listed = report.text("#gaps .name");
  while (!report.text("a[rel=next]").empty()) {
    report.browser.follow("a[rel=next]");
    listed += "\n" + report.text(".name");
  }
  std::string expected = "https://example.test/slow";
  for (int n = 0; n < kGaps; ++n) expected += fmt::format("\nhttps://example.test/x/{}/", n);
  CHECK((listed == expected));
  report.browser.follow("header a");
  report.check_quiet();

  remove_all(report.bag / "data/index");
  report.open("index.html");
  report.search("last");
  CHECK_THAT(report.text("#status"), Contains("Unpack the whole ZIP"));
}

/// The report of a capture with one finding of each kind, and three hosts with certificates.
struct ReportWithFindings {
  ReportWithFindings() {
    auto& info = site.capture.info;
    info.finished_at = format_time(current_time());
    const auto add_host = [&](const std::string& name, int days) {
      const auto certificate = authority.issue(name, days).certificate;
      info.hosts["https://" + name] = {{"192.0.2.7"},
                                       {read_bytes(certificate), read_bytes(authority.ca_file())}};
    };
    add_host("example.test", 200);
    add_host("cdn.test", 10);
    add_host("old.test", -3);
    info.settings_json = R"({"concurrency": 7})";
    site.capture.store("https://example.test/shop", "text/html",
                       "<img src=http://example.test/a.png><script src=//cdn.test/a.js></script>"
                       "<a href=http://elsewhere.test/>a link is neither</a><a href=moved>m</a>");
    site.capture.entries.push_back({.url = "https://example.test/moved",
                                    .state = storage::State::redirect,
                                    .location = "https://example.test/gone"});
    site.capture.finish();
    report.emplace(repacked_bag(site.dir, "out"));
  }

  OpenedReport& front_page() const {
    report->open("index.html");
    return *report;
  }

  StagedArchive site;
  TestAuthority authority;
  mutable std::optional<OpenedReport> report;
};

TEST_CASE("findings name mixed content, other hosts and broken links, and are counted") {
  NEED_BROWSER();
  auto& report = built_once<ReportWithFindings>().front_page();
  CHECK(report.text("#mixed .name") == "http://example.test/a.png");
  CHECK(report.text("#hosts .name") == "cdn.test");
  CHECK(report.text("#hosts li li") == "https://example.test/shop");
  CHECK(report.text("#broken .name") == "https://example.test/moved");
  CHECK(report.text("a[href='#findings'] b") == "5");
  report.check_quiet();
}

TEST_CASE("findings list the hosts' certificates, with the first to expire at the top") {
  NEED_BROWSER();
  auto& report = built_once<ReportWithFindings>().front_page();
  CHECK(report.text("#certificates .name") ==
        "https://old.test\nhttps://cdn.test\nhttps://example.test");
  CHECK_THAT(report.text("#certificates .tag"),
             Catch::Matches("Expired\n(9|10) days left\n(199|200) days left"));
}

TEST_CASE("a report names the page that was reused and the old file that was refused") {
  NEED_BROWSER();
  auto& report = built_once<ReportWithFindings>().front_page();
  CHECK(report.text("#reused .name") == "https://example.test/cached");
  CHECK(report.text("#refused .name") == "pages/orphan.html");
}

TEST_CASE("the statement gives a capture's digest, hosts, certificates, settings and limits") {
  NEED_BROWSER();
  const auto& findings = built_once<ReportWithFindings>();
  const auto& info = findings.site.capture.info;
  const auto& authority = findings.authority;
  auto& report = findings.front_page();
  report.browser.follow("a[href='statement.html']");
  const auto der = run_process({"openssl", "x509", "-in", authority.ca_file(), "-outform", "DER"});
  CHECK_THAT(report.text("body"),
             Contains(info.digest) && Contains(info.software) && Contains("192.0.2.7") &&
                 Contains("CN=cdn.test") && Contains(sha256_hex(der.out)) &&
                 Contains("Connections to each host7") && Contains("The server took too long") &&
                 Contains("Neither proves what the server said") && Contains("Signature"));
  report.check_quiet();
}

TEST_CASE("hostile text stays text in every page, and fits a narrow screen") {
  NEED_BROWSER();
  StagedArchive site;
  const std::string markup =
      "</script><!--<img src=//evil.test/ onerror=alert(1)>'\"`${alert(2)}{{digest}}{n}\\&amp;";
  auto& capture = site.capture;
  capture.info.operator_name = capture.info.incomplete_reason = markup;
  capture.info.warnings = {markup};
  capture.info.hosts[markup] = {{markup}, {markup}};
  capture.legacy.front().message = capture.legacy.front().url = markup;
  capture.entries.push_back({.url = "javascript:alert(3)//" + markup,
                             .via = markup,
                             .location = markup,
                             .reason = Reason::unknown,
                             .message = markup,
                             .gap = true,
                             .warnings = {markup}});
  auto& page =
      capture.store("https://example.test/%E2%80%AEfdp" + std::string(300, 'w'), "text/plain",
                    "needle " + markup + "\u2028\xff", "X: " + markup + "\r\n");
  page.title = markup + "\u202E\u202C";
  capture.finish();
  OpenedReport report{repacked_bag(site.dir, "out")};
  report.browser.send("Emulation.setDeviceMetricsOverride",
                      R"({"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": false})");

  CHECK_THAT(report.text("#gaps"), Contains("Found on " + markup));
  CHECK(report.search("needle") == markup + R"(\xE2\x80\xAE\xE2\x80\xAC)");
  CHECK_THAT(report.text("#rows"), Contains("needle " + markup) && Contains("/%E2%80%AEfdp"));
  for (const auto* name : {"index.html", "statement.html"}) {
    report.open(name);
    CHECK_THAT(report.text("header"), Contains(markup));
    CHECK(report.browser.evaluate("document.querySelectorAll('img, [href*=alert]').length") == "0");
    CHECK(report.browser.evaluate("document.documentElement.scrollWidth <= innerWidth") == "true");
  }
  report.check_quiet();
}

TEST_CASE("--language ko gives Korean pages") {
  NEED_BROWSER();
  const StagedArchive site;
  OpenedReport report{repacked_bag(site.dir, "out", {"--language", "ko"})};
  CHECK(report.browser.evaluate("document.documentElement.lang") == "ko");
  CHECK_THAT(report.text("#gaps li"),
             Contains("응답 시간이 초과") && Contains("within 30 seconds"));
  CHECK_THAT(report.text("#rows"), Contains("재사용, 내려받지 않음"));
  CHECK_THAT(read_bytes(report.bag / "README.txt"),
             Contains("봉인값") && Contains("Get-FileHash") && Contains("sha256sum --quiet") &&
                 Contains(site.capture.info.digest));
  CHECK_THAT(read_bytes(report.bag / "statement.html"), Contains("수집 경위서"));
  report.check_quiet();
}

}  // namespace
}  // namespace sitekeep::test
