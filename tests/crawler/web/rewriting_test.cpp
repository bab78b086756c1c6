#include <fmt/format.h>
#include <catch2/catch.hpp>

#include "crawler/web/page_references.hpp"
#include "crawler/web/visible_text.hpp"
#include "tests/crawler/web/scanning.hpp"

namespace sitekeep::web {

TEST_CASE("a reference's span is its URL alone, in the bytes as written") {
  const std::string html =
      "<a href=' x?a&amp;b '><img srcset='s1 1x,s&#50; 2x' style='b:url(&quot;c\\31&quot;)'>"
      "<meta http-equiv=refresh content='0;url=r'><style>@import 'i';</style><form action=f>"
      "<iframe srcdoc='&lt;img src=d&amp;amp;e&gt;'>";
  Texts found;
  for (const Reference& it :
       find_page_references(page_url(), html, MarkupSyntax::html).references) {
    found.push_back(
        fmt::format("{} {} {}", html.substr(it.begin, it.end - it.begin), it.text, it.attribute));
  }
  CHECK(found == Texts{"x?a&amp;b x?a&b href", "s1 s1 srcset", "s&#50; s2 srcset", "c\\31 c1 style",
                       "r r content", "i i ", "f f action", "d&amp;amp;e d&e src"});
}

TEST_CASE("a URL spelled into any span is read back from it") {
  std::string html =
      GENERATE("<a href=x>", "<a href='x'>", "<img srcset='x 2x'>", "<p style=b:url(x)>",
               "<style>a{b:url('x')}</style>", "<svg><style>a{b:url(x)}</style>",
               "<meta http-equiv=refresh content=\"0;url='x'\">",
               "<iframe srcdoc='<p style=&quot;b:url(x)&quot;>'>");
  const std::string url = "../a (1)'\"</style>.png?b&copy;&c,";
  const Reference old = find_page_references(page_url(), html, MarkupSyntax::html).references.at(0);
  html.replace(old.begin, old.end - old.begin, spell_url(old, url));
  INFO(html);
  const PageReferences page = find_page_references(page_url(), html, MarkupSyntax::html);
  REQUIRE(page.references.size() == 1);
  CHECK(percent_decode(page.references[0].text) == url);
}

TEST_CASE("a reference resolves with its fragment") {
  const auto page =
      find_page_references(page_url(), "<base href=/s/><a href=x#f>", MarkupSyntax::html);
  CHECK(page.references.at(0).role == Role::base);
  CHECK(page.resolve(page.references.at(1))->href() == "http://a.test/s/x#f");
}

TEST_CASE("visible text has a line for each block, and no code") {
  CHECK(visible_text({"text/html", "koi8-r"},
                     "<title>t</title><style>s</style><h1>\xD6 <b>bo</b>ld</h1><script>j</script>"
                     "<!--c--><template><p>t</template><p>a\n &notit; b<br>c<td>1<td>2") ==
        "ж bold\na ¬it; b\nc\n1\n2");
}

}  // namespace sitekeep::web
