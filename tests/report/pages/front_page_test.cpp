#include "tests/report/pages/captured_site.hpp"
#include "tests/support/built_once.hpp"
#include "tests/support/pdf.hpp"

namespace sitekeep::test {

using Catch::Contains;

TEST_CASE("the verdict counts the pages and what was kept out, and each count opens its URLs") {
  NEED_BROWSER();
  CapturedSite site;
  site.page("/", "<a href=/a/1>1</a> <a href=/a/2>2</a>");
  site.capture({"--exclude", "/a/"});
  OpenedReport report{repacked_bag(site.dir, "report")};

  CHECK_THAT(report.text(".verdict.note"),
             Contains("holds 1 page and") && Contains("kept out 2 URLs") && !Contains("Complete"));
  CHECK_THAT(report.text("#gaps"), !Contains("404"));
  CHECK(report.browser.evaluate(
            "document.querySelector('#query').getBoundingClientRect().top < 60") == "true");
  report.browser.follow(".verdict a");
  report.wait_for_rows();
  CHECK(report.text("#rows .name") == site.server.url("/a/1") + "\n" + site.server.url("/a/2"));
  report.open("statement.html");
  CHECK_THAT(report.text(".settings"),
             Contains("Longest run7 days") && !Contains("max-") && !Contains("false"));
}

TEST_CASE("a gap names the page that links to it, has a type, and gives the auditor no flags") {
  NEED_BROWSER();
  CapturedSite site;
  site.page("/", "<a href=/old>Terms</a> <a href=/members>Members</a>");
  site.server.redirect("/old", "/terms.pdf");
  site.server.serve("/terms.pdf", Reply{403});
  site.server.redirect("/members", "/login");
  site.page("/login", "Sign in");
  site.capture();
  OpenedReport report{repacked_bag(site.dir, "report")};

  CHECK_THAT(report.text("#gaps li"),
             !Contains("/old") && Contains("behind a login") && !Contains("--login"));
  report.filter("state", "gap");
  CHECK(report.filter("kind", "document") == site.server.url("/terms.pdf"));
}

namespace {

/// The report of a second capture, in Chromium. Since the first, /gone has been removed.
struct SearchableReport : CapturedSite {
  SearchableReport() {
    page("/",
         "<title>Home</title><a href=/a>a</a> <a href=/z>z</a> <a href=/gone>g</a> <a "
         "href=/t.pdf>t</a> <a href=/scan.pdf>s</a>");
    page("/a", "<title>Apart</title>Refund me. In full. <img alt='harbour map'>");
    page("/z",
         "<title>Phrase</title><div style='height:5000px'></div><p>A full refund at the Café: "
         "ﬁne, long–term, re\u00ADimburse");
    page("/gone",
         "<title>Winter offer</title><link rel=stylesheet href=/s.css><p>Children ride free");
    server.serve("/s.css", "p { color: rgb(1, 2, 3) }", "text/css");
    server.serve("/t.pdf", pdf_saying("Arbitration clause"), "application/pdf");
    server.serve("/scan.pdf", pdf_drawing("1 1 9 9 re f"), "application/pdf");
    first = capture().at("capture_id");
    server.remove("/gone");
    server.serve("/s.css", "p { color: red }", "text/css");
    capture();
    report.emplace(repacked_bag(dir, "report"));
  }

  /// Opened afresh, without an earlier case's search.
  OpenedReport& front_page() const {
    report->open("index.html");
    return *report;
  }

  std::string first;
  mutable std::optional<OpenedReport> report;
};

}  // namespace

TEST_CASE("a removed page is listed with its title and the capture that last had it") {
  NEED_BROWSER();
  const auto& site = built_once<SearchableReport>();
  auto& report = site.front_page();
  CHECK_THAT(report.text("#changes li:first-child"),
             Contains("Winter offer") && Contains(site.first));
}

TEST_CASE("the report's search ignores accents, ligatures and hyphens") {
  NEED_BROWSER();
  auto& report = built_once<SearchableReport>().front_page();
  for (const auto* query : {"cafe", "fine", "long-term", "\"long term\"", "reimburse"})
    CHECK(report.search(query) == "Phrase");
  CHECK(report.text("#rows mark") == "reimburse");
}

TEST_CASE("the report's search reads the descriptions of pictures") {
  NEED_BROWSER();
  auto& report = built_once<SearchableReport>().front_page();
  CHECK(report.search("harbour") == "Apart");
}

TEST_CASE("the report's search reads documents, and counts those that it could not read") {
  NEED_BROWSER();
  const auto& site = built_once<SearchableReport>();
  auto& report = site.front_page();
  CHECK(report.search("arbitration") == site.server.url("/t.pdf"));
  CHECK_THAT(report.text("#unsearched"), Contains("one document could not be read"));
}

TEST_CASE("the report's search finds a removed page, and opens it in the style that it had") {
  NEED_BROWSER();
  auto& report = built_once<SearchableReport>().front_page();
  CHECK(report.search("children ride") == "Winter offer");
  report.browser.follow("#rows a.name");
  CHECK(report.browser.evaluate("getComputedStyle(document.querySelector('p')).color") ==
        "rgb(1, 2, 3)");
  CHECK_THAT(report.text("sitekeep-bar"), Contains("Earlier version"));
}

TEST_CASE("the report's search puts a phrase first, and opens the copy at it") {
  NEED_BROWSER();
  auto& report = built_once<SearchableReport>().front_page();
  report.filter("kind", "page");
  CHECK(report.search("full refund") == "Phrase\nApart");
  report.browser.follow("#rows a.name");
  report.browser.wait_until("scrollY > 4000");
}

TEST_CASE("the report's search survives Back and a reload") {
  NEED_BROWSER();
  auto& report = built_once<SearchableReport>().front_page();
  report.filter("kind", "page");
  report.search("full refund");
  report.browser.follow("#rows a.name");
  for (const auto* step :
       {"history.back()", "document.querySelector('#rows').remove(); location.reload()"}) {
    report.browser.evaluate(step);
    report.wait_for_rows();
    CHECK(report.text("#rows .name") == "Phrase\nApart");
    CHECK(report.browser.evaluate("document.querySelector('#kind').value") == "page");
  }
}

TEST_CASE("a report with the copy of a removed page verifies") {
  NEED_BROWSER();
  auto& report = built_once<SearchableReport>().front_page();
  CHECK(sitekeep({"verify", report.bag}).exit_code == 0);
  CHECK_THAT(outcome_of_check(report, report.bag), Contains("files match"));
}

}  // namespace sitekeep::test
