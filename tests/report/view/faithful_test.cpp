#include <set>

#include "tests/report/view/viewed_site.hpp"

namespace sitekeep::test {
namespace {

std::string style_of(Browser& browser, const std::string& selector, const std::string& property) {
  return browser.evaluate("getComputedStyle(document.querySelector('" + selector + "'))." +
                          property);
}

std::string shown_note(Browser& browser, const std::string& link) {
  browser.click(link);
  return browser.evaluate(
      "[...document.querySelectorAll('sitekeep-note')].filter(note => "
      "note.checkVisibility()).map(note => note.innerText).join()");
}

}  // namespace

TEST_CASE("links lead from copy to copy, and say what was not captured") {
  NEED_BROWSER();
  ViewedSite site;
  site.server.serve("/", R"(<base href="/d/"><a id=odd href="../50%25%23.html#s">1</a>
    <a id=moved href="old#kept">2</a> <a id=gone href="gone">3</a> <a id=mail href="mailto:a@b.test">4</a>
    <a id=picture href="/pic?u=a%2Fb" download="x.html">5</a> <a id=refresh href="refresh">6</a>
    <a id=feed href="list.xml">7</a> <a id=guess href="guess.html">8</a>)");
  site.server.serve("/50%25%23.html", "<h1 id=s>\x93\xFA\x96\x7B</h1>",
                    "text/html; charset=Shift_JIS");
  site.server.redirect("/d/old", "/d/new");
  site.server.serve(
      "/d/new",
      R"(<html xmlns="http://www.w3.org/1999/xhtml"><script/><b/><h1 id="kept">New</h1></html>)",
      "application/xhtml+xml");
  site.server.serve("/pic?u=a%2Fb", kRedGif, "image/gif");
  site.server.serve("/d/refresh", "<meta http-equiv=refresh content='0; url=old'>");
  site.server.serve("/d/list.xml", "<list>Item</list>", "text/xml");
  site.server.serve("/d/guess.html", "<script>alert(1)</script>", "application/octet-stream");
  site.capture();
  site.unpack();

  Browser browser;
  const auto after = [&](const std::string& link, const std::string& script) {
    browser.open(file_url(site.copy_of("/")));
    browser.follow(link);
    return browser.evaluate(script);
  };
  CHECK(after("#odd", "document.querySelector(':target').innerText") == "日本");
  CHECK(after("#moved", "document.querySelector('body > :target').innerText") == "New");
  CHECK(after("#picture", "document.images[0].naturalWidth") == "1");
  CHECK(after("#feed", "document.querySelector('pre').innerText") == "<list>Item</list>");
  CHECK(after("#guess", "document.querySelectorAll('p a').length") == "0");
  after("#refresh", "0");
  CHECK_THAT(shown_text(browser, "sitekeep-bar"),
             Catch::Contains(site.server.url("/d/refresh")) && Catch::Contains(" UTC"));
  browser.follow("sitekeep-bar a:not([target])");
  CHECK(browser.evaluate("document.querySelector('h1').innerText") == "New");
  browser.follow("sitekeep-bar a");
  CHECK(browser.evaluate("location.href") == file_url(site.bag / "index.html"));

  browser.open(file_url(site.copy_of("/")));
  CHECK_THAT(shown_note(browser, "#gone"), Catch::Contains("Not captured") &&
                                               Catch::Contains(site.server.url("/d/gone")) &&
                                               Catch::Contains("404"));
  CHECK_THAT(shown_note(browser, "#mail"), Catch::Contains("mailto:a@b.test"));
  CHECK(shown_note(browser, "sitekeep-note:target a").empty());
}

TEST_CASE("styles, images, sprites and frames show from disk") {
  NEED_BROWSER();
  ViewedSite site;
  site.server.serve(
      "/", R"(<!DOCTYPE html><link rel=stylesheet href=a.css integrity=sha256-AAAA crossorigin>
    <style>@media (100px<width) { h2 { color: rgb(0, 0, 3) } } h2::after { content: "<b>&amp;" }</style>
    <body class=page><h1>One</h1><h2>Two</h2><i>Masked</i>
    <img srcset="none.gif 1x, red.gif 1x"><img class=lazyload data-src="red.gif?lazy">
    <noscript><img src="red.gif?lazy"><p>Without scripts</p></noscript><img src="icons.svg">
    <svg><use href="icons.svg#box"/></svg><div data-bg="red.gif">Behind</div>
    <iframe src="inner"></iframe><iframe srcdoc="<img src='red.gif?srcdoc'>"></iframe>)");
  site.server.serve("/a.css",
                    "@charset \"euc-kr\"; @import 'b.css'; h1::after { content: '\xC7\xD1' }"
                    "i { mask-image: url(icons.svg) }",
                    "text/css");
  site.server.serve("/b.css", ".page h1 { color: rgb(0, 0, 7) }", "text/css");
  site.server.serve("/red.gif", kRedGif, "image/gif");
  site.server.serve("/inner", "<img src='red.gif?inner'>");
  site.server.serve("/icons.svg", R"-(<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1">
    <linearGradient id="paint"/><g id="unused"/>
    <symbol id="box"><rect width="17" height="5" fill="url(#paint)"/></symbol></svg>)-",
                    "image/svg+xml");
  site.capture();
  site.unpack();

  Browser browser;
  browser.open(file_url(site.copy_of("/")));
  CHECK(browser.evaluate("document.compatMode") == "CSS1Compat");
  CHECK(style_of(browser, "h1", "color") == "rgb(0, 0, 7)");
  CHECK(style_of(browser, "h2", "color") == "rgb(0, 0, 3)");
  CHECK(browser.evaluate("[...document.querySelectorAll('h1, h2')].map(heading => "
                         "getComputedStyle(heading, '::after').content).join()") ==
        R"("한","<b>&amp;")");
  CHECK_THAT(style_of(browser, "i", "maskImage"), Catch::Contains("data:image/svg+xml"));
  CHECK_THAT(style_of(browser, "div", "backgroundImage"), Catch::Contains("/data/assets/"));
  CHECK(browser.evaluate("[...document.images].map(image => image.naturalWidth)") == "[1,1,1]");
  CHECK(browser.evaluate("document.querySelector('p').innerText") == "Without scripts");
  CHECK(browser.evaluate("document.querySelector('use').getBBox().width") == "17");
  CHECK(browser.evaluate(
            "['paint', 'unused'].map(id => document.querySelectorAll(`[id$=${id}]`).length)") ==
        "[1,0]");
  std::set<std::string> pictures;
  for (const auto& url : browser.requests()) {
    if (url.ends_with(".gif")) pictures.insert(url);
  }
  CHECK(pictures.size() == 4);
  CAPTURE(browser.errors());
  CHECK(browser.errors().empty());
}

TEST_CASE("the banner says how a page was got, in the report's language") {
  NEED_BROWSER();
  ViewedSite site;
  site.server.serve("/", "<p>Page");
  site.capture();
  site.capture();
  site.unpack();
  Browser browser;
  browser.open(file_url(site.copy_of("/")));
  CHECK_THAT(shown_text(browser, "sitekeep-bar"), Catch::Contains("confirmed unchanged"));
  site.capture({"--reuse-cache", site.archive});
  site.unpack("ko");
  CHECK_THAT(read_bytes(site.copy_of("/")), Catch::Contains("캐시에서 재사용"));
}

TEST_CASE("verify notices an altered viewing copy") {
  ViewedSite site;
  site.server.serve("/", "<p>Page");
  site.capture();
  site.unpack();
  CHECK(sitekeep({"verify", site.bag}).exit_code == 0);
  write_bytes(site.copy_of("/"), "<p>Forged");
  const auto result = sitekeep({"verify", site.bag});
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.out, Catch::Contains(site.copy_of("/").filename()));
}

}  // namespace sitekeep::test
