#include "crawler/response/body_reader.hpp"

#include <catch2/catch.hpp>

#include "crawler/rules/wants.hpp"
#include "tests/support/files.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::crawl {
namespace {

Outcome read_as_sitemap(std::string_view bytes) {
  Outcome outcome{.job = std::make_shared<Job>(
                      Job{.item = {.wants = want::kSitemap},
                          .url = web::Url::parse("http://www.example.com/sitemap.gz").value()})};
  Spool body;
  body.append(bytes);
  read_body(outcome, {}, body, {});
  return outcome;
}

}  // namespace

TEST_CASE("the public gzipped sitemaps give their links, and a cut one is a gap") {
  const auto folder = test::public_data("robots-sitemaps/sitemaps");
  if (!folder) SKIP("the public sitemaps are absent");
  const auto bytes = test::read_bytes(*folder / GENERATE("xmlSitemap.gz", "sitemap.txt.gz"));

  const auto whole = read_as_sitemap(bytes);
  CHECK(whole.body.links.size() == 5);
  CHECK_FALSE(whole.entry.gap);
  CHECK(read_as_sitemap(bytes.substr(0, bytes.size() / 2)).entry.reason == Reason::bad_sitemap);
}

}  // namespace sitekeep::crawl
