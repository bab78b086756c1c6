#include "common/content/document.hpp"

#include <catch2/catch.hpp>

#include "common/content/outline/outline_reader.hpp"

namespace sitekeep::content {
namespace {

using Addresses = std::vector<std::string>;

Addresses addresses_in(std::string_view html, Spot::Kind kind) {
  const auto outline =
      OutlineReader{{}}.read("http://a.test/", {"text/html"}, html, OutlineReader::Parser::tokens);
  Addresses addresses;
  for (const auto& spot : outline.spots) {
    if (spot.kind == kind) addresses.push_back(spot.value);
  }
  return addresses;
}

TEST_CASE("a page's words have a line for each block, and no code or marks") {
  const auto page =
      read_words({"text/html", "koi8-r"},
                 "<title>t</title><style>s</style><h1>\xD6 <b>bo</b>ld</h1><script>j</script>"
                 "<!--c--><template><p>t</template><p>a\n &notit; b<br>c<sup>3</sup><td>1<td>2");
  CHECK(page.title == "t");
  CHECK(page.text == "ж bold\na ¬it; b\nc 3\n1\n2\n");
}

TEST_CASE("a file that has no words says why") {
  CHECK(read_words({"image/png"}, "x").unread == "it is a binary file");
  CHECK_FALSE(read_words({"text/plain"}, std::string{"a\0b", 3}).unread.empty());
}

TEST_CASE("a page's data is kept apart from its text") {
  const auto* html = R"(<p>Plan</p><script>x = {"price": "4.50"}</script><input value=Gold>)";
  CHECK(read_words({"text/html"}, html).text == "Plan\n");
  CHECK(read_words({"text/html"}, html, Detail::data).data == "4.50\nGold\n");
}

TEST_CASE("an outline has each address that the crawler knows, by its kind") {
  const auto* html =
      "<meta http-equiv=refresh content='5; next'><link rel=stylesheet href=s.css><script "
      "src=j.js></script>"
      "<img data-lazy-src=1.png data-srcset='2,x.png 2x, 3.png'><form action=send></form><iframe "
      "src=f></iframe>";
  CHECK(addresses_in(html, Spot::Kind::link) ==
        Addresses{"http://a.test/next", "http://a.test/send", "http://a.test/f"});
  CHECK(addresses_in(html, Spot::Kind::picture) ==
        Addresses{"http://a.test/1.png", "http://a.test/2,x.png", "http://a.test/3.png"});
  CHECK(addresses_in(html, Spot::Kind::script_file) == Addresses{"http://a.test/j.js"});
  CHECK(addresses_in(html, Spot::Kind::style_file) == Addresses{"http://a.test/s.css"});
}

}  // namespace
}  // namespace sitekeep::content
