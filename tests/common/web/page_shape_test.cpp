#include "common/web/html/page_shape.hpp"

#include <catch2/catch.hpp>

#include "common/web/links/scan.hpp"

namespace sitekeep::web {
namespace {

std::optional<PageShape> scanned_shape(const std::string& html) {
  return scan(Url::parse("http://a.test/").value(), {"text/html", "UTF-8"}, html).shape;
}

std::string menu_of(int links) {
  std::string menu;
  for (int link = 0; link < links; ++link) menu += "<div class=item><a href=/a>More</a></div>";
  return menu;
}

}  // namespace

TEST_CASE("the scan for links gives the page's shape, without that of a srcdoc") {
  const auto shape = scanned_shape(
      "<title>Fares</title><p>Ten <b>euros</b><p>a day<button>Pay</button>"
      "<iframe srcdoc='<p>Inner<input type=password>'></iframe>");
  REQUIRE(shape);
  CHECK(shape->title == "Fares\n");
  CHECK(shape->text == "Ten euros\na day\n");
  CHECK(shape->controls == "Pay\n");
  CHECK(shape->passwords == 0);
}

TEST_CASE("a page with much text has no shape") {
  CHECK_FALSE(scanned_shape("<p>" + std::string(3000, 'a')));
}

TEST_CASE("a viewer and a paywall's words are seen behind a long menu") {
  const auto shape =
      scanned_shape(menu_of(200) + "<div id=viewerContainer></div><p>Subscribe to continue");
  REQUIRE(shape);
  CHECK_THAT(shape->tags, Catch::Contains("viewerContainer"));
  CHECK(shape->text == "Subscribe to continue\n");
}

}  // namespace sitekeep::web
