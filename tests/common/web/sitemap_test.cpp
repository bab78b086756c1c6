#include <catch2/catch.hpp>

#include "common/web/site/sitemap.hpp"
#include "tests/common/web/scanning.hpp"
#include "tests/support/files.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::web {

TEST_CASE("a sitemap is read despite the usual faults") {
  const std::string entry = "<url><loc>http://a.test/x?a&amp;b</loc></url>";
  const std::string bytes = GENERATE_COPY(
      "\n\n<?xml version='1.0'?><urlset>" + entry + "</urlset>",
      "\xEF\xBB\xBF<urlset xmlns='urn:other'>" + entry + "</urlset>junk<",
      "<br /><b>Warning</b>: x<br /><?xml version='1.0'?><urlset>\x0B" + entry + "</urlset>",
      std::string{"<s:urlset><s:url><s:loc>\n <![CDATA[/x?a&b]]> </s:loc></s:url></s:urlset>"},
      std::string{"<urlset><!-- <![CDATA[ --><url><loc>/x?a&b</loc></url></urlset>"},
      std::string{"\xEF\xBB\xBF# list\r\n\r\n http://a.test/x?a&b \r\nftp://a.test/\r\n"});
  INFO(bytes);
  const Sitemap sitemap = parse_sitemap(bytes, page_url());
  CHECK(describe(sitemap.links) == Texts{"page /x?a&b"});
  CHECK(sitemap.problem.empty());
}

TEST_CASE("a sitemap's entries have their kinds") {
  CHECK(describe(parse_sitemap("<sitemapindex><sitemap><loc>/s.gz</loc><lastmod>2020</lastmod>"
                               "</sitemap></sitemapindex>",
                               page_url())
                     .links) == Texts{"sitemap /s.gz"});
  CHECK(describe(
            parse_sitemap("<?xml version='1.0' encoding='euc-kr'?><urlset><url><loc>/\xC7\xD1</loc>"
                          "<x:link rel='alternate' href='/de'/><i:image><i:loc>/i</i:loc></i:image>"
                          "<v:video><v:content_loc>/v</v:content_loc></v:video></url></urlset>",
                          page_url())
                .links) == Texts{"page /%ED%95%9C", "page /de", "asset /i", "asset /v"});
}

TEST_CASE("a cut sitemap keeps its whole entries and says so") {
  const Sitemap sitemap = parse_sitemap("<urlset><url><loc>/1</loc></url><url><loc>/2", page_url());
  CHECK(describe(sitemap.links) == Texts{"page /1"});
  CHECK_THAT(sitemap.problem, Catch::Contains("cut short"));
}

TEST_CASE("what is no sitemap gives no links and no problem") {
  const Sitemap sitemap = parse_sitemap(
      GENERATE("", "Not found", "<!doctype html><html>\nhttp://a.test/\n<link href=/x>",
               "\x1F\x8B\x08"),
      page_url());
  CHECK(sitemap.links.empty());
  CHECK(sitemap.problem.empty());
}

TEST_CASE("a sitemap's own entities are never expanded") {
  const Sitemap sitemap = parse_sitemap(
      "<!DOCTYPE urlset [<!ENTITY e 'expanded'>]><urlset><url><loc>/&e;</loc></url></urlset>",
      page_url());
  CHECK(describe(sitemap.links) == Texts{"page /&e;"});
}

TEST_CASE("the public sitemaps and feeds all parse") {
  const auto folder = test::public_data("robots-sitemaps");
  if (!folder) SKIP("the public test data is absent");
  for (const auto& [name, bytes] : test::read_tree(*folder)) {
    if (!(name.starts_with("sitemaps/") || name.starts_with("rss/")) || name.ends_with(".gz"))
      continue;
    INFO(name);
    const Sitemap sitemap = parse_sitemap(bytes, page_url());
    CHECK(sitemap.problem.empty());
    std::size_t entries = 0;
    for (const char* entry : {"<url>", "<sitemap>", "<item>", "<entry>"}) {
      for (auto at = bytes.find(entry); at != std::string::npos; at = bytes.find(entry, at + 1))
        ++entries;
    }
    CHECK(sitemap.links.size() >= std::max<std::size_t>(entries, 1));
  }
}

}  // namespace sitekeep::web
