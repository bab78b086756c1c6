#include <re2/re2.h>
#include "report/view/viewing_copies.hpp"
#include "tests/report/view/opened_copy.hpp"
#include "tests/support/pdf.hpp"

namespace sitekeep::test {
namespace {

const std::string kFee = "<p id=it>The monthly fee is four euros, and the first month is free.</p>";
const std::string kSaysUnhidden = "hid at first";

}  // namespace

TEST_CASE("content that waits for a script is shown, whatever hides it, and the banner says so") {
  NEED_BROWSER();
  OpenedCopy copy;
  copy.server.serve("/a.css", "@import 'b.css';", "text/css");
  copy.server.serve("/b.css", "@media screen { html:not(.up) .k7 > div { visibility: hidden } }",
                    "text/css");
  const std::string frame =
      "<header>Harbour Bank, since 1921</header><nav><a href=/>Home</a></nav>";
  copy.open_each(
      {"<style>[ng\\:cloak],[ng-cloak],.ng-cloak{display:none!important}</style><body ng-cloak>" +
           kFee,
       "<style>[v-cloak]{display:none}</style>" + frame + "<div v-cloak>" + kFee + "</div>",
       "<style>[x-cloak]{display:none}</style>" + kFee + kFee + "<b x-cloak>4</b>",
       frame + "<div style='display:none!important'><div hidden>" + kFee + "</div></div>",
       "<link rel=stylesheet href=a.css><body class=k7>" + frame + "<div>" + kFee + "</div>",
       "<style>:where(html){&:not(.up){display:none}}</style>" + kFee,
       "<style>.q{opacity:0}</style><div>Harbour Bank is a member of the deposit guarantee scheme."
       "</div><div class=q><main>" +
           kFee + "</main></div>",
       "<style>.z{position:fixed;top:0;left:0;width:100vw;height:100vh;background:#fff;z-index:"
       "9999999999}"
       "</style>" +
           kFee + "<div><div class=z><i></i>One moment</div></div>"},
      [&] {
        CHECK(copy.shows("#it"));
        CHECK(copy.shows("sitekeep-bar > b"));
        CHECK_THAT(copy.bar(), Catch::Contains(kSaysUnhidden));
      });
}

TEST_CASE("what a visitor did not see stays hidden, and a backdrop stays") {
  NEED_BROWSER();
  OpenedCopy copy;
  const std::string terms = "<p id=no>" + std::string(900, 'x') + "</p></div>";
  copy.open_each(
      {kFee +
           "<div hidden><p id=no>Die Gebühr beträgt vier Euro, und der erste Monat ist frei.</div>",
       kFee + "<div role=dialog style=display:none>" + terms,
       "<style>.m{display:none}@media(max-width:500px){.m{display:block}}</style>" + kFee +
           "<div class=m>" + terms,
       "<style>[x-cloak]{display:none}</style>" + kFee +
           "<b id=no x-cloak x-show=failed>Failed</b>",
       "<i id=no hidden></i><div style='position:fixed;inset:0;background:#cde'></div>"
       "<div style=position:relative>" +
           kFee + "</div>"},
      [&] {
        CHECK(copy.shows("#it"));
        CHECK_FALSE(copy.shows("#no"));
        CHECK_THAT(copy.bar(), !Catch::Contains(kSaysUnhidden));
      });
}

TEST_CASE("a wrapper that is shown keeps its layout") {
  NEED_BROWSER();
  OpenedCopy copy;
  copy.open_each(
      {"<style>.app{display:grid}[v-cloak]{display:none}</style><div class=app v-cloak>" + kFee},
      [&] {
        CHECK(copy.browser.evaluate("getComputedStyle(document.querySelector('.app')).display") ==
              "grid");
      });
}

TEST_CASE("the parts that React streams stand in their places") {
  NEED_BROWSER();
  OpenedCopy copy;
  copy.open_each(
      {R"html(<h1>Rates</h1><!--$?--><template id="B:0"></template><p>Loading…</p><!--/$--><p>End</p>
       <div hidden id="S:0"><div>Savings</div><table><tbody><template id="P:1"></template></tbody></table>
       <!--$?--><template id="B:2"></template>Wait<!--/$--></div><script>$RC("B:0","S:0")</script>
       <table hidden><tbody id="S:1"><tr><td>4.5%</td></tr></tbody></table><script>$RS("S:1","P:1")</script>
       <div hidden id="S:7">Loans</div><script>$RC("B:2","S:7")</script>)html"},
      [&] {
        CHECK(copy.browser.evaluate(
                  "document.body.innerText.match(/Rates[^]*/)[0].trim().split(/\\s+/).join()") ==
              "Rates,Savings,4.5%,Loans,End");
      });
}

TEST_CASE("a click on a control opens its panel, and the banner closes it") {
  NEED_BROWSER();
  OpenedCopy copy;
  copy.browser.send("Emulation.setDeviceMetricsOverride",
                    R"({"width":390,"height":700,"deviceScaleFactor":1,"mobile":false})");
  const auto page = [](const std::string& style, const std::string& body) {
    return "<style>" + style + "</style>" + body + "<p>" + std::string(100, 'x');
  };
  copy.open_each(
      {page(
           ".c:not(.show){display:none}",
           "<a id=go data-bs-toggle=collapse href=#a>Fee?</a><div class=c id=a>" + kFee + "</div>"),
       page("",
            "<h3><button id=go aria-controls=a aria-expanded=false>Fee?</button></h3><div id=a "
            "hidden>" +
                kFee + "</div>"),
       page("dd{max-height:0;overflow:hidden}",
            "<dl><dt><button id=go aria-expanded=false>Fee?</button><dd>" + kFee + "</dl>"),
       page(
           "@media(max-width:600px){ul{position:fixed;inset:0;background:#eee;transform:translateX("
           "-100%);visibility:hidden}}",
           "<nav><button id=go aria-controls=m>Menu</button><ul><li id=m>" + kFee + "</ul></nav>")},
      [&] {
        CHECK_FALSE(copy.shows("#it"));
        CHECK_THAT(copy.bar(), !Catch::Contains("You have opened"));
        copy.browser.click("#go");
        CHECK(copy.shows("#it"));
        CHECK_THAT(copy.bar(), Catch::Contains("You have opened a part"));
        copy.browser.click("sitekeep-bar button");
        CHECK_FALSE(copy.shows("#it"));
      });
}

TEST_CASE("the keyboard opens a panel") {
  NEED_BROWSER();
  OpenedCopy copy;
  copy.open_each({"<input id=first><button aria-controls=a>Fee?</button><div id=a hidden>" + kFee +
                  "</div>" + std::string(99, 'x')},
                 [&] {
                   copy.browser.click("#first");
                   for (const auto* key : {"Tab", " "}) copy.browser.press(key);
                   CHECK(copy.shows("#it"));
                 });
}

// With such a rule, each press of Tab restyles the whole page.
TEST_CASE("no :has() of ours asks for the focus or the pointer") {
  const std::string style{report::banner_style()};
  CHECK_FALSE(RE2::PartialMatch(style, R"(:has\([^{]*:(focus|hover))"));
}

TEST_CASE("a theme that prints addresses prints the site's own") {
  NEED_BROWSER();
  OpenedCopy copy;
  copy.server.serve("/terms", "Terms");
  copy.server.serve("/red.gif", kRedGif, "image/gif");
  copy.open_each({"<style>@media print{a[href]:after{content:' (' ATTR( href ) ')'}}</style>"
                  "<h1><a href=/terms>Terms</a></h1><a href=gone.pdf>Old</a> <a "
                  "href=mailto:a@b.test>Mail</a>"},
                 [&] {
                   CHECK_THAT(sheets_of(copy.browser.print()).at(0),
                              Catch::Contains("Terms (/terms)") &&
                                  Catch::Contains("Old (gone.pdf)") &&
                                  Catch::Contains("(mailto:a@b.test)"));
                 });
}

}  // namespace sitekeep::test
