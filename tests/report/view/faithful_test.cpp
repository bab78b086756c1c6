#include <set>

#include "tests/report/view/viewed_site.hpp"
#include "tests/support/built_once.hpp"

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

/// A home page with a link of each kind. Each case opens its copy afresh.
struct LinkedCopies : ViewedSite {
  LinkedCopies() {
    server.serve("/", R"(<base href="/d/"><a id=odd href="../50%25%23.html#s">1</a>
    <a id=moved href="old#kept">2</a> <a id=gone href="gone">3</a> <a id=mail href="mailto:a@b.test">4</a>
    <a id=picture href="/pic?u=a%2Fb" download="x.html">5</a> <a id=refresh href="refresh">6</a>
    <a id=feed href="list.xml">7</a> <a id=guess href="guess.html">8</a>)");
    server.serve("/50%25%23.html", "<h1 id=s>\x93\xFA\x96\x7B</h1>",
                 "text/html; charset=Shift_JIS");
    server.redirect("/d/old", "/d/new");
    server.serve(
        "/d/new",
        R"(<html xmlns="http://www.w3.org/1999/xhtml"><script/><b/><h1 id="kept">New</h1></html>)",
        "application/xhtml+xml");
    server.serve("/pic?u=a%2Fb", kRedGif, "image/gif");
    server.serve("/d/refresh", "<meta http-equiv=refresh content='0; url=old'>");
    server.serve("/d/list.xml", "<list>Item</list>", "text/xml");
    server.serve("/d/guess.html", "<script>alert(1)</script>", "application/octet-stream");
    capture();
    unpack();
  }

  void open_home() const { browser.open(file_url(copy_of("/"))); }

  /// Follows a link of the home page, and evaluates the script where it leads.
  std::string after(const std::string& link, const std::string& script) const {
    open_home();
    browser.follow(link);
    return browser.evaluate(script);
  }

  mutable Browser browser;
};

}  // namespace

TEST_CASE("a link leads to its fragment in another copy, also through a redirect") {
  NEED_BROWSER();
  const auto& site = built_once<LinkedCopies>();
  CHECK(site.after("#odd", "document.querySelector(':target').innerText") == "日本");
  CHECK(site.after("#moved", "document.querySelector('body > :target').innerText") == "New");
}

TEST_CASE("a link to a file that is no page leads to a copy that fits its type") {
  NEED_BROWSER();
  const auto& site = built_once<LinkedCopies>();
  CHECK(site.after("#picture", "document.images[0].naturalWidth") == "1");
  CHECK(site.after("#feed", "document.querySelector('pre').innerText") == "<list>Item</list>");
  CHECK(site.after("#guess", "document.querySelectorAll('p a').length") == "0");
}

TEST_CASE("the bar of a page that refreshes leads to its target, and on to the report") {
  NEED_BROWSER();
  const auto& site = built_once<LinkedCopies>();
  auto& browser = site.browser;
  site.after("#refresh", "0");
  CHECK_THAT(shown_text(browser, "sitekeep-bar"),
             Catch::Contains(site.server.url("/d/refresh")) && Catch::Contains(" UTC"));
  browser.follow("sitekeep-bar a:not([target])");
  CHECK(browser.evaluate("document.querySelector('h1').innerText") == "New");
  browser.follow("sitekeep-bar a");
  CHECK(browser.evaluate("location.href") == file_url(site.bag / "index.html"));
}

TEST_CASE("a link to what was not captured opens a note that says so") {
  NEED_BROWSER();
  const auto& site = built_once<LinkedCopies>();
  auto& browser = site.browser;
  site.open_home();
  CHECK_THAT(shown_note(browser, "#gone"), Catch::Contains("Not captured") &&
                                               Catch::Contains(site.server.url("/d/gone")) &&
                                               Catch::Contains("404"));
  CHECK_THAT(shown_note(browser, "#mail"), Catch::Contains("mailto:a@b.test"));
  CHECK(shown_note(browser, "sitekeep-note:target a").empty());
}

namespace {

/// The open copy of a page that uses styles, images, sprites and frames. Cases only look at it.
struct CopyWithAssets : ViewedSite {
  CopyWithAssets() {
    server.serve(
        "/", R"(<!DOCTYPE html><link rel=stylesheet href=a.css integrity=sha256-AAAA crossorigin>
    <style>@media (100px<width) { h2 { color: rgb(0, 0, 3) } } h2::after { content: "<b>&amp;" }</style>
    <body class=page><h1>One</h1><h2>Two</h2><i>Masked</i>
    <img srcset="none.gif 1x, red.gif 1x"><img class=lazyload data-src="red.gif?lazy">
    <noscript><img src="red.gif?lazy"><p>Without scripts</p></noscript><img src="icons.svg">
    <svg><use href="icons.svg#box"/></svg><div data-bg="red.gif">Behind</div>
    <iframe src="inner"></iframe><iframe srcdoc="<img src='red.gif?srcdoc'>"></iframe>)");
    server.serve("/a.css",
                 "@charset \"euc-kr\"; @import 'b.css'; h1::after { content: '\xC7\xD1' }"
                 "i { mask-image: url(icons.svg) }",
                 "text/css");
    server.serve("/b.css", ".page h1 { color: rgb(0, 0, 7) }", "text/css");
    server.serve("/red.gif", kRedGif, "image/gif");
    server.serve("/inner", "<img src='red.gif?inner'>");
    server.serve("/icons.svg", R"-(<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1">
    <linearGradient id="paint"/><g id="unused"/>
    <symbol id="box"><rect width="17" height="5" fill="url(#paint)"/></symbol></svg>)-",
                 "image/svg+xml");
    capture();
    unpack();
    browser.open(file_url(copy_of("/")));
  }

  mutable Browser browser;
};

}  // namespace

TEST_CASE("a copy keeps its doctype and its style sheets, imported and inline") {
  NEED_BROWSER();
  auto& browser = built_once<CopyWithAssets>().browser;
  CHECK(browser.evaluate("document.compatMode") == "CSS1Compat");
  CHECK(style_of(browser, "h1", "color") == "rgb(0, 0, 7)");
  CHECK(style_of(browser, "h2", "color") == "rgb(0, 0, 3)");
  CHECK(browser.evaluate("[...document.querySelectorAll('h1, h2')].map(heading => "
                         "getComputedStyle(heading, '::after').content).join()") ==
        R"("한","<b>&amp;")");
}

TEST_CASE("a copy shows its images from disk, also lazy ones, masks and backgrounds") {
  NEED_BROWSER();
  auto& browser = built_once<CopyWithAssets>().browser;
  CHECK_THAT(style_of(browser, "i", "maskImage"), Catch::Contains("data:image/svg+xml"));
  CHECK_THAT(style_of(browser, "div", "backgroundImage"), Catch::Contains("/data/assets/"));
  CHECK(browser.evaluate("[...document.images].map(image => image.naturalWidth)") == "[1,1,1]");
}

TEST_CASE("a copy shows what the page has for readers without scripts") {
  NEED_BROWSER();
  auto& browser = built_once<CopyWithAssets>().browser;
  CHECK(browser.evaluate("document.querySelector('p').innerText") == "Without scripts");
}

TEST_CASE("a copy holds the parts of an SVG sprite that it uses, and no others") {
  NEED_BROWSER();
  auto& browser = built_once<CopyWithAssets>().browser;
  CHECK(browser.evaluate("document.querySelector('use').getBBox().width") == "17");
  CHECK(browser.evaluate(
            "['paint', 'unused'].map(id => document.querySelectorAll(`[id$=${id}]`).length)") ==
        "[1,0]");
}

TEST_CASE("a copy and its frames load every picture without an error") {
  NEED_BROWSER();
  auto& browser = built_once<CopyWithAssets>().browser;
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
