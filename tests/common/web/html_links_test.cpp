#include <catch2/catch.hpp>

#include "tests/common/web/scanning.hpp"

namespace sitekeep::web {

TEST_CASE("a srcset URL runs to white space") {
  CHECK(targets_in(R"(<img srcset="/w_40,h_20/a.jpg 1x,/b.jpg 2x">)") ==
        Texts{"/w_40,h_20/a.jpg", "/b.jpg"});
  CHECK(targets_in("<source srcset=',/a,, /b 1x (x, /no),\n/c'>") == Texts{"/a", "/b", "/c"});
  CHECK(targets_in("<link rel=preload imagesrcset='data:image/gif;base64,AA 1x, /d 2x'>") ==
        Texts{"/d"});
}

TEST_CASE("the first base with an href counts, wherever it stands") {
  CHECK(targets_in(R"(<base href="/shop/"><base href="/no/"><a href="x">)") == Texts{"/shop/x"});
  CHECK(targets_in("<a href=x><base target=_top><base href=../c/>") == Texts{"/a/c/x"});
  CHECK(targets_in("<base href><base href=/no/><a href=x>") == Texts{"/a/b/x"});
  CHECK(targets_in("<base href='http://['><a href=x>") == Texts{"/a/b/x"});
  CHECK(targets_in("<template><base href=/no/></template><a href=x>") == Texts{"/a/b/x"});
}

TEST_CASE("references to the page itself and to other schemes fetch nothing") {
  CHECK(targets_in("<a href=#top><a href=''><img src=' '><a href=mailto:a@b><a href='javascript:x'>"
                   "<svg><use href=#i fill=url(#g) /></svg>")
            .empty());
  CHECK(targets_in("<base href=/s/><a href=#top><svg><use href=#i>") == Texts{"/s/"});
}

TEST_CASE("each URL and kind is given once") {
  CHECK(
      links_in("<a href=/x#1><a href=/x#2><a href='/x?PHPSESSID=1'><img src=/x><a href=../../x>") ==
      Texts{"page /x", "asset /x"});
}

TEST_CASE("lazy attributes count when they hold a URL") {
  CHECK(targets_in(R"(<img src=/blank.gif data-src=/real.jpg data-srcset="/big.jpg 2x">)") ==
        Texts{"/blank.gif", "/real.jpg", "/big.jpg"});
  CHECK(targets_in("<div data-bg='url(/a.png)' data-background=/b><img data-original=/c.png>") ==
        Texts{"/a.png", "/b", "/c.png"});
  CHECK(
      targets_in("<p data-bg=dark data-lazy=true data-original='1.5' data-src='{{a.b}}'>").empty());
}

TEST_CASE("a meta refresh is followed against the base") {
  const std::string content =
      GENERATE("0; URL = 'n.html'", "5,url=n.html", " 1.5 n.html", "0;url=&quot;n.html&quot;x");
  CHECK(links_in("<base href=/s/><meta content=\"" + content + "\" http-equiv=Refresh>") ==
        Texts{"page /s/n.html"});
}

TEST_CASE("character references in attributes follow the attribute rule") {
  CHECK(targets_in(R"(<a href="/?a=1&region=2&copy=3&amp;b=4&#38;c=5">)") ==
        Texts{"/?a=1&region=2&copy=3&b=4&c=5"});
  CHECK(targets_in("<a href=&sol;&eacute/&#x80;&#0;&NoSuch;>") ==
        Texts{"/%C3%A9/%E2%82%AC%EF%BF%BD&NoSuch;"});
}

TEST_CASE("every URL-bearing attribute is found, with its kind") {
  const auto [markup, kind] = GENERATE(table<std::string, std::string>({
      {"<A HREF=/x>", "page"},
      {"<area href=/x>", "page"},
      {"<a href=/x download>", "download"},
      {"<a href=/x type=application/pdf>", "download"},
      {"<a href=/x href=/no>", "page"},
      {"<blockquote cite=/x>", "page"},
      {"<img longdesc=/x>", "page"},
      {"<link rel=next href=/x>", "page"},
      {"<link rel=alternate type=application/rss+xml href=/x>", "page"},
      {"<link rel='alternate StyleSheet' href=/x>", "asset"},
      {"<link rel='shortcut icon' href=/x>", "asset"},
      {"<link rel=manifest href=/x>", "asset"},
      {"<link rel=modulepreload href=/x>", "asset"},
      {"<script src=/x></script>", "asset"},
      {"<iframe src=/x></iframe>", "asset"},
      {"<frameset><frame src=/x>", "asset"},
      {"<video poster=/x>", "asset"},
      {"<audio><source src=/x>", "asset"},
      {"<track src=/x>", "asset"},
      {"<embed src=/x>", "asset"},
      {"<object data=/x>", "asset"},
      {"<param name=movie value=/x>", "asset"},
      {"<input type=IMAGE src=/x>", "asset"},
      {"<td background=/x>", "asset"},
      {"<meta property=og:image content=/x>", "asset"},
      {"<p style='background:url(&quot;/x&quot;)'>", "asset"},
      {"<style>@import '/x';</style>", "asset"},
      {"<noscript><img src=/x></noscript>", "asset"},
      {"<template><img src=/x></template>", "asset"},
      {"<iframe srcdoc='&lt;img src=/x&gt;'></iframe>", "asset"},
      {"<svg><a xlink:href=/x>", "page"},
      {"<svg><rect filter='url(/x#f)'/>", "asset"},
      {"<svg><style><![CDATA[a>b{fill:url(/x)}]]></style>", "asset"},
      {"<math><mi href=/x>", "page"},
  }));
  INFO(markup);
  CHECK(links_in(markup) == Texts{kind + " /x"});
}

TEST_CASE("what a browser would not load is no link") {
  const std::string markup = GENERATE(
      "<!-- <a href=/x> -->", "<textarea><a href=/x></textarea>", "<title><a href=/x></title>",
      "<script>'<a href=/x>'</script>", "<script><!--<script></script><a href=/x>--></script>",
      "<xmp><a href=/x></xmp>", "<plaintext></plaintext><a href=/x>", "<div href=/x src=/y>",
      "<svg><![CDATA[><a href=/x>]]>", "<form action=/x><button formaction=/y>", "</a href=/x>",
      "<link rel=preconnect href=/x>", "<input src=/x>", "<meta name=x content=/x>", "<a href=/x",
      "<meta http-equiv=refresh content=30>", "<script type=text/plain>import '/x'</script>");
  INFO(markup);
  CHECK(links_in(markup).empty());
}

TEST_CASE("odd markup hides no link that follows it") {
  const std::string before = GENERATE(
      "<!-->", "<!--->", "<!-- --!>", "<![CDATA[>", "<?x>", "</>", "a < b", "<p title='>'>",
      "<script><!--</script>", "<script><!--<script>--></SCRIPT >", "<svg><title/><style/></svg>",
      "<svg><script/></svg>", "<div><svg><g></div><style><!--</style>",
      "<svg><foreignObject><style><!--</style>", "<svg><p><style><!--</style>");
  INFO(before);
  CHECK(targets_in(before + "<a href=/x>") == Texts{"/x"});
}

TEST_CASE("a srcdoc inherits the base, and keeps its own to itself") {
  CHECK(targets_in("<base href=/s/><iframe srcdoc='<img src=a>'></iframe>"
                   "<iframe srcdoc='<base href=t/><img src=a>'></iframe><img src=b>") ==
        Texts{"/s/a", "/s/t/a", "/s/b"});
}

TEST_CASE("SVG links are found inline and in files") {
  const std::string type = GENERATE("text/html", "image/svg+xml");
  CHECK(links_in(R"(<svg><use xlink:href="/s.svg#ok"/><image href="p.png"/></svg>)", type) ==
        Texts{"asset /s.svg", "asset /a/b/p.png"});
}

TEST_CASE("XHTML is read as XML") {
  const Scan found = scan_as(
      R"(<?xml version="1.0"?><?xml-stylesheet href="/s.css?a&amp;b"?>)"
      R"(<!DOCTYPE html [<!ENTITY e "<a href='/no'>">]><h:html><title>A<![CDATA[&amp;]]></title>)"
      R"(<script src="/j.js"/><![CDATA[> <a href="/no">]]><h:a href="/é"/></h:html>)",
      "application/xhtml+xml");
  CHECK(describe(found.links) == Texts{"asset /s.css?a&b", "asset /j.js", "page /%C3%A9"});
  CHECK(found.title == "A&amp;");
}

TEST_CASE("the title is the page's first, collapsed and cut between characters") {
  CHECK(
      scan_as("<svg><title>no</title></svg><title>\n a &amp; <b>\x1B c </title><title>no").title ==
      "a & <b> c");
  CHECK(scan_as("<title>x" + repeated("한", 200)).title == "x" + repeated("한", 99));
  CHECK(scan_as("<svg><title>Map</title></svg>", "image/svg+xml").title == "Map");
}

TEST_CASE("a password field is noticed") {
  CHECK(scan_as("<input TYPE=Password>").has_password_field);
  CHECK_FALSE(scan_as("<input name=password><!-- <input type=password> -->").has_password_field);
}

}  // namespace sitekeep::web
