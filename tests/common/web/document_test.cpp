#include "common/content/document.hpp"

#include <catch2/catch.hpp>

namespace sitekeep::content {
namespace {

using Addresses = std::vector<std::string>;

Document in_full(std::string_view html) {
  return DocumentReader{{}}.read("http://a.test/", {"text/html"}, html,
                                 DocumentReader::Parser::tokens);
}

TEST_CASE("a page's words have a line for each block, and no code or marks") {
  const auto page =
      read_words({"text/html", "koi8-r"},
                 "<title>t</title><style>s</style><h1>\xD6 <b>bo</b>ld</h1><script>j</script>"
                 "<!--c--><template><p>t</template><p>a\n &notit; b<br>c<sup>3</sup><td>1<td>2");
  CHECK(page.title == "t");
  CHECK(page.text == "ж bold\na ¬it; b\nc3\n1\n2\n");
}

TEST_CASE("a file that has no words says why") {
  CHECK(read_words({"image/png"}, "x").unread == "it is a binary file");
  CHECK_FALSE(read_words({"text/plain"}, std::string{"a\0b", 3}).unread.empty());
}

TEST_CASE("a document has each address that the crawler knows, but none of scripts or styles") {
  const auto page = in_full(
      "<meta http-equiv=refresh content='5; next'><link rel=stylesheet href=s.css><script "
      "src=j.js></script>"
      "<img data-lazy-src=1.png data-srcset='2,x.png 2x, 3.png'><form action=send></form><iframe "
      "src=f></iframe>");
  CHECK(page.links == Addresses{"http://a.test/next", "http://a.test/send", "http://a.test/f"});
  CHECK(page.images ==
        Addresses{"http://a.test/1.png", "http://a.test/2,x.png", "http://a.test/3.png"});
}

}  // namespace
}  // namespace sitekeep::content
