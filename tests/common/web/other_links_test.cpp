#include <catch2/catch.hpp>

#include "tests/common/web/scanning.hpp"

namespace sitekeep::web {

TEST_CASE("a style sheet's imports and image sets are found, and types are no URLs") {
  CHECK(targets_in(R"(@import "t.css"; p{background:image-set("a.avif" type("image/avif") 1x)})",
                   "text/css") == Texts{"/a/b/t.css", "/a/b/a.avif"});
  CHECK(targets_in("@IMPORT/**/url(/a) supports(x:url(/no));@font-face{src:local('n'),URL( '/b' ) "
                   "format('woff')}a{b:-webkit-image-set(url(/c) 1x,'/d' 2x);content:'/no'}",
                   "text/css") == Texts{"/a", "/b", "/c", "/d"});
}

TEST_CASE("CSS escapes, comments and bad tokens are read by CSS Syntax") {
  CHECK(targets_in(R"css(a{b:url(p\(1\).png) /* url(no.png) */ url("data:x")})css", "text/css") ==
        Texts{"/a/b/p(1).png"});
  CHECK(targets_in("a{b:\\75rl(/\\e9 x) url('/a\\\r\nb') url(/c/*d*/) url(/e", "text/css") ==
        Texts{"/%C3%A9x", "/ab", "/c/*d*/", "/e"});
  const std::string no_link = GENERATE(
      "a{b:url(/n o)}", "a{b:url(/n\"o)}", "a{b:myurl(/no)}", "a{b:'url(/no)'}", "a{b:url()}",
      "a{b:'open\n}", "@namespace url(/no);", "@supports (b:url(/no)){}", "a{b:url(#f)}");
  CHECK(targets_in(no_link + "a{b:url(/x)}", "text/css") == Texts{"/x"});
}

TEST_CASE("module imports are found, and a bare name is not a URL") {
  CHECK(targets_in(R"(import a from "./a.js"; import("./c.js"); import z from "lib")",
                   "text/javascript") == Texts{"/a/b/a.js", "/a/b/c.js"});
  CHECK(targets_in(R"(import"/a";export*from'/b';import{x}from/**/"\/\u0063";import(`/d`,{});)"
                   R"(new URL("w.wasm", import.meta.url); `${import("/e")}`)",
                   "application/javascript") == Texts{"/a", "/b", "/c", "/d", "/a/b/w.wasm", "/e"});
}

TEST_CASE("JavaScript that only resembles an import is passed over") {
  const std::string before = GENERATE(
      "// import '/no'\n", "/* import '/no' */", R"("import '/no'";)", "`import '/no' ${{}} '`;",
      "x = /['\"/]import '/;", "if (a) /'/.test(b);", "a = b / c; d = e++ / 2;", "a.import('/no');",
      "import('/no' + x);", "import(`/no${x}`);", "Array.from('/no');");
  INFO(before);
  CHECK(targets_in(before + "import '/x'", "text/javascript") == Texts{"/x"});
}

TEST_CASE("an import map gives bare names their URLs") {
  CHECK(targets_in(
            R"(<script type=importmap>{"imports":{"lib":"/l.js","ui/":"./ui/","bad":"x"},)"
            R"("scopes":{"/old/":{"lib":"/l1.js"}}}</script>)"
            R"(<script type=module>import "lib"; import "ui/m/b.js"; import "none"</script>)") ==
        Texts{"/l.js", "/l1.js", "/a/b/ui/m/b.js"});
}

TEST_CASE("a web manifest's icons and pages are found, and other JSON gives nothing") {
  const std::string type = GENERATE("application/manifest+json", "application/json");
  CHECK(links_in("\xEF\xBB\xBF"
                 R"({"start_url":"/","icons":[{"src":"i.png"}],"shortcuts":[{"url":"/s"}]})",
                 type) == Texts{"page /", "asset /a/b/i.png", "page /s"});
  CHECK(links_in(R"({"icon":"star","items":[{"url":"/x"}]})", type).empty());
}

TEST_CASE("the extension speaks where the server knew no type") {
  const Url manifest = *Url::parse("http://a.test/site.webmanifest");
  CHECK(describe(scan(manifest, {"application/octet-stream"}, R"({"start_url":"/"})").links) ==
        Texts{"page /"});
  CHECK_FALSE(can_hold_links(page_url(), "application/octet-stream"));
  CHECK_FALSE(can_hold_links(manifest, "image/png"));
}

TEST_CASE("feeds give their items, enclosures and images") {
  const std::string type = GENERATE("application/rss+xml", "text/xml", "text/html");
  CHECK(links_in("<?xml-stylesheet href='/f.xsl'?><rss><channel><image><url>/i.png</url></image>"
                 "<item><link>\n/1?a&copy=2</link><guid>x</guid><enclosure url='/1.mp3'/></item>"
                 "</channel></rss>",
                 type) ==
        Texts{"asset /f.xsl", "asset /i.png", "page /1?a&copy=2", "download /1.mp3"});
  CHECK(links_in("<feed xml:base='/n/'><icon>i</icon><entry xml:base='e/'><link href='1'/></entry>"
                 "<link rel='hub' href='/no'/><link rel='enclosure' href='2'/></feed>",
                 "application/atom+xml") == Texts{"asset /n/i", "page /n/e/1", "download /n/2"});
  CHECK(links_in(R"({"version":"https://jsonfeed.org/version/1.1","items":[{"url":"/1"}]})",
                 "application/feed+json") == Texts{"page /1"});
}

TEST_CASE("a broken feed keeps its first links and says so") {
  const Scan found = scan_as("<rss><link>/1</link><b></i><link>/2</link></rss>", "text/xml");
  CHECK(describe(found.links) == Texts{"page /1"});
  CHECK_THAT(found.problem, Catch::Contains("mismatched tag"));
}

}  // namespace sitekeep::web
