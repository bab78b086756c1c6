#include "tests/end_to_end/custody/kept_site.hpp"

namespace sitekeep::test {
namespace {

std::string printed_capture_of(const KeptSite& site) {
  return site.run({"capture", site.server.url(), "--no-render", "--attempts", "1"}).out;
}

TEST_CASE("the summary does not count a missing robots.txt or sitemap as an error of the site") {
  KeptSite site;
  site.page("/a", "<p>A page</p>");

  CHECK_THAT(printed_capture_of(site), Contains("asked for robots.txt and sitemap.xml by itself") &&
                                           !Contains("HTTP error") && !Contains("broken link"));
}

TEST_CASE("a missing sitemap that a page links to is a broken link") {
  KeptSite site;
  site.link("/sitemap.xml");

  CHECK_THAT(printed_capture_of(site),
             Contains("1 broken link (404") && Contains("asked for robots.txt by itself"));
}

TEST_CASE("a removed page that nothing links to any more is no broken link") {
  KeptSite site;
  site.page("/a", "<p>A page</p>");
  site.capture({"--no-render"});
  site.server.serve("/", "<title>Home</title>");
  site.server.serve("/a", Reply{.status = 404});

  CHECK_THAT(printed_capture_of(site),
             Contains("1 gone and no longer linked") && !Contains("broken link"));
}

TEST_CASE("a complete report says how many linked addresses answered with an error") {
  KeptSite site;
  site.link("/missing");
  site.link("/gone");
  site.server.serve("/gone", Reply{.status = 410});

  CHECK_THAT(
      site.front_page(site.capture({"--no-render"})),
      Contains("<b>Complete.</b>") && Contains("2 linked addresses answered with an HTTP error"));
}

TEST_CASE("a report marks a missing robots.txt as optional, and counts no error for it") {
  KeptSite site;
  site.page("/a", "<p>A page</p>");

  CHECK_THAT(site.front_page(site.capture({"--no-render"})),
             Contains(">Optional file, not provided<") && !Contains("answered with an HTTP error"));
}

}  // namespace
}  // namespace sitekeep::test
