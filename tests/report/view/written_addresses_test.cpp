#include <catch2/catch.hpp>

#include "report/view/bag_resolver.hpp"
#include "report/view/viewing_copies.hpp"

namespace sitekeep::test {
namespace {

/// Whether the copy of a page with this markup keeps the address of its link as it was written.
bool keeps_address(const std::string& markup, const std::string& sheet = "") {
  const auto page = R"(<a href="Docs/a.PDF">Terms</a>)" + markup;
  const auto stored = [](const std::string& name, const std::string& type, std::size_t size) {
    return storage::ManifestEntry{.url = "http://127.0.0.1/" + name,
                                  .state = storage::State::stored,
                                  .media_type = type,
                                  .path = "pages/" + name,
                                  .size = size};
  };
  const std::vector entries{stored("a.css", "text/css", sheet.size()),
                            stored("a.html", "text/html", page.size())};
  const report::BagResolver site{entries, [&](const auto&) { return sheet; }, "en"};
  std::string copy;
  report::make_viewing_copies(site, entries.back(), page, {},
                              [&](const auto&, auto bytes) { copy = bytes; });
  return copy.find(R"( data-was-href="Docs/a.PDF">Terms)") != std::string::npos;
}

}  // namespace

TEST_CASE("a link keeps its written address if a selector could match it") {
  const std::string css = GENERATE("a[href$='.pdf' i]{top:0}", "a[ HREF ^= Docs ]{top:0}",
                                   R"(a[href*="s\2f a"]{top:0})", "a:not([href='']){top:0}",
                                   "a[href*=/**/'a']{top:0}", "a::after{content:attr(href)}");
  INFO(css);
  CHECK(keeps_address("<style>" + css + "</style>"));
  CHECK(keeps_address("<template shadowrootmode=open><style>" + css + "</style></template>"));
  CHECK(keeps_address("<link rel='alternate stylesheet' href=a.css>", css));
  CHECK(keeps_address("<style>@import 'a.css';</style>", css));
}

TEST_CASE("a link leaves out a written address that no style sheet asks for") {
  const std::string css = GENERATE("", "a[href]{top:0}", R"(a[href*="://"]{top:0})");
  CHECK_FALSE(keeps_address("<link rel=stylesheet href=a.css>", css));
}

}  // namespace sitekeep::test
