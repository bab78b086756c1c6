#include <random>

#include "report/html/escaping.hpp"
#include "report/view/bag_resolver.hpp"
#include "report/view/banner.hpp"
#include "report/view/viewing_copies.hpp"
#include "tests/report/view/viewed_site.hpp"

namespace sitekeep::test {
namespace {

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string without_policy(const std::string& copy) {
  return replaced(copy, "Content-Security-Policy", "none");
}

std::vector<std::string> requests_that_leave(const Browser& browser,
                                             const std::filesystem::path& bag) {
  auto urls = browser.requests();
  std::erase_if(urls, [&](const std::string& url) {
    return url.starts_with("data:") || url.starts_with(file_url(bag / "data/view/"));
  });
  return urls;
}

/// The first copy of a lone file.
std::string copy_alone(const std::string& extension, const std::string& bytes) {
  const std::vector<storage::ManifestEntry> entries{
      {.url = "http://127.0.0.1/",
       .state = storage::State::stored,
       .media_type = extension == "html" ? "text/html" : "image/svg+xml",
       .charset = "UTF-8",
       .path = "pages/a." + extension,
       .size = bytes.size()}};
  const report::BagResolver site{entries, [&](const auto&) { return bytes; }, "en"};
  std::vector<std::string> copies;
  report::make_viewing_copies(site, entries.front(), bytes, {},
                              [&](const auto&, auto copy) { copies.emplace_back(copy); });
  return copies.at(0);
}

std::string tag_soup(std::mt19937& random) {
  static const std::vector<std::string> kElements{
      "svg",   "math",   "mtext",    "mglyph",   "style",   "title",     "textarea",     "select",
      "table", "form",   "template", "noscript", "xmp",     "iframe",    "noembed",      "p",
      "desc",  "script", "a",        "frameset", "x:style", "plaintext", "foreignObject"};
  static const std::vector<std::string> kPieces{"<img src=//127.0.0.1:9/ onerror=run()>",
                                                "<script>run()</script>",
                                                "<a href='//127.0.0.1:9/'>",
                                                "<meta http-equiv=refresh content=0>",
                                                "<b title=\"",
                                                "\">",
                                                "<!--",
                                                "-->",
                                                "<![CDATA[",
                                                "]]>",
                                                "<",
                                                "&lt;",
                                                "&",
                                                "\\",
                                                "\x01",
                                                "<g a=1 A=2 a=3 x:y=4 xmlns='&'/>"};
  std::string soup;
  for (int i = 0; i < 24; ++i) {
    const auto kind = random() % 4;
    const auto& element = kElements[random() % kElements.size()];
    soup +=
        kind == 0 ? kPieces[random() % kPieces.size()] : (kind == 1 ? "</" : "<") + element + '>';
  }
  return soup;
}

}  // namespace

TEST_CASE("hostile pages run nothing and request nothing, even without their policy") {
  NEED_BROWSER();
  const FixtureServer outside;
  ViewedSite site;
  const std::map<std::string, std::string> types{{".html", "text/html"},
                                                 {".css", "text/css"},
                                                 {".svg", "image/svg+xml"},
                                                 {".xhtml", "application/xhtml+xml"},
                                                 {".xml", "text/xml"}};
  for (const auto& [name, bytes] : read_tree(fixture("hostile-pages"))) {
    site.server.serve(name == "index.html" ? "/" : "/" + name,
                      replaced(bytes, "OUTSIDE", outside.origin()),
                      types.at(std::filesystem::path{name}.extension()));
  }
  site.capture();
  site.unpack();
  if (GENERATE(false, true)) {
    for (const auto& [name, bytes] : read_tree(site.bag / "data/view")) {
      write_bytes(site.bag / "data/view" / name, without_policy(bytes));
    }
  }

  Browser browser;
  browser.open(file_url(site.copy_of("/hostile.svg", "svg")));
  CHECK(browser.evaluate("document.querySelector('text').textContent") == "Drawn");
  CHECK(browser.evaluate("document.querySelector('parsererror')") == "null");
  browser.open(file_url(site.copy_of("/")));
  for (const std::string id : {"script", "outside", "data", "file", "send", "animated", "xlink"}) {
    browser.click('#' + id);
  }
  CHECK(browser.evaluate("document.querySelector('h1').textContent") == "Hostile");
  CHECK(browser.evaluate("document.querySelectorAll('script, base, [ping], [onerror], "
                         "link:not([rel=stylesheet])').length") == "0");
  CAPTURE(browser.dialogs());
  CHECK(browser.dialogs().empty());
  CAPTURE(requests_that_leave(browser, site.bag));
  CHECK(requests_that_leave(browser, site.bag).empty());
}

TEST_CASE("the policy alone stops scripts and loads, in a page and in a drawing") {
  NEED_BROWSER();
  const TempDir dir;
  const FixtureServer outside;
  const std::string hostile =
      "<script>alert(1)</script><image href='" + outside.url() + "' onerror='alert(2)'/></svg>";
  const std::string root = R"(<svg xmlns="http://www.w3.org/2000/svg">)";
  write_bytes(dir / "a.html", report::page_head("banner.css") + root + hostile);
  write_bytes(dir / "a.svg", root + report::drawing_head() + hostile);
  write_bytes(dir / "control.svg", root + hostile);

  Browser browser;
  for (const char* name : {"a.html", "a.svg"}) {
    const auto before = std::ssize(browser.errors());
    browser.open(file_url(dir / name));
    CHECK(
        std::any_of(browser.errors().begin() + before, browser.errors().end(),
                    [](const auto& error) { return error.find("img-src") != std::string::npos; }));
  }
  CHECK(browser.dialogs().empty());
  browser.open(file_url(dir / "control.svg"));
  CHECK_FALSE(browser.dialogs().empty());
}

TEST_CASE("Chromium finds nothing live in the copy of any tag soup") {
  NEED_BROWSER();
  std::mt19937 random{1};
  std::string cases = "<meta charset=utf-8>";
  for (int i = 0; i < 1000; ++i) {
    const auto soup = tag_soup(random);
    cases += "<p title=text/html>" + report::markup_text(copy_alone("html", soup));
    cases += "<p title=image/svg+xml>" + report::markup_text(copy_alone("svg", "<svg>" + soup));
  }
  const TempDir dir;
  write_bytes(dir / "cases.html", cases);

  Browser browser;
  browser.open(file_url(dir / "cases.html"));
  CHECK(browser.evaluate("document.querySelectorAll('p').length") == "2000");
  CHECK(browser.evaluate(R"(
    const live = root => root.querySelector(
        'script, parsererror, [onerror], [http-equiv=refresh], [src^="//"], [href^="//"]') ||
      [...root.querySelectorAll('template')].some(inner => inner.content && live(inner.content));
    [...document.querySelectorAll('p')].find(p => {
      const copy = new DOMParser().parseFromString(p.textContent, p.title);
      return live(copy) || copy.querySelector('head').firstChild.httpEquiv != 'Content-Security-Policy';
    })?.textContent ?? 'none')") == "none");
}

TEST_CASE("a file too large to rewrite gets a note in its place") {
  std::string page;
  SECTION("by its size") { page.assign((std::size_t{32} << 20U) + 1, 'x'); }
  SECTION("by what its links would come to") {
    page = "<base href=/" + std::string(100'000, 'x') + "/>";
    for (int i = 0; i < 1000; ++i) page += "<a href=" + std::to_string(i) + ">";
  }
  const auto copy = copy_alone("html", page);
  CHECK(copy.size() < 2000);
  CHECK_THAT(copy, Catch::Contains("too large") && Catch::Contains("data/pages/a.html"));
}

TEST_CASE("a drawing in a data: URL loses its scripts too") {
  // <svg onload="run()"><g/></svg>
  const auto copy = copy_alone(
      "html", "<img src='data:image/svg+xml;base64,PHN2ZyBvbmxvYWQ9InJ1bigpIj48Zy8+PC9zdmc+'>");
  CHECK_THAT(copy, Catch::Contains("%3Cg%3E%3C/g%3E") && !Catch::Contains("onload") &&
                       !Catch::Contains("base64"));
}

}  // namespace sitekeep::test
