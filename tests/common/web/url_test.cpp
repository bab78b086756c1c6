#include <catch2/catch.hpp>

#include "common/web/url/url.hpp"
#include "tests/common/web/scanning.hpp"

namespace sitekeep::web {

namespace {

std::string resolved(std::string_view input, std::string_view charset = "UTF-8") {
  const Url base = page_url();
  const auto url = Url::parse(input, &base, charset);
  return url ? url->href() : "invalid";
}

std::string canonical_target(std::string_view input, bool keep_session_ids = false) {
  return Url::parse(resolved(input))->canonical(keep_session_ids).href().substr(13);
}

}  // namespace

TEST_CASE("a URL that needs no change is requested byte for byte") {
  const std::string target = GENERATE("/i.php?/t/7/&z", "/a%2Fb/%2541+x", "/docs", "/a//b", "/x?",
                                      "/%7e%zz?b=2&a=1&&a=%2f", "/a;v=1?x=1;y=2", "/[a]|b?{c}");
  CHECK(canonical_target(target) == target);
}

TEST_CASE("white space, backslashes and dot segments are read as a browser reads them") {
  CHECK(resolved(R"( ..\img\x.html?k=a\b )") == R"(http://a.test/a/img/x.html?k=a\b)");
  CHECK(resolved("x\n\ty z") == "http://a.test/a/b/xy%20z");
  CHECK(resolved("../../../%2E%2e/x/.") == "http://a.test/x/");
  CHECK(resolved("http:x") == "http://a.test/a/b/x");
  CHECK(resolved(R"(\\B.test:80)") == "http://b.test/");
  CHECK(resolved("?q") == "http://a.test/a/b/p.html?q");
}

TEST_CASE("hosts are normalised, and bad ones refused") {
  CHECK(resolved("//한국.test/") == "http://xn--3e0b707e.test/");
  CHECK(resolved("//Faß.test") == "http://xn--fa-hia.test/");
  CHECK(resolved("//0x7f.1") == "http://127.0.0.1/");
  CHECK(resolved("//2130706433.") == "http://127.0.0.1/");
  CHECK(resolved("//[::FFFF:127.0.0.1]:81") == "http://[::ffff:7f00:1]:81/");
  CHECK(resolved(GENERATE("http://[", "//a b", "//a:65536", "//1.2.3.4.5", "//1..2", "//",
                          "ftp://a/", "javascript:x", "data:,", "file:///x", "mailto:a@b")) ==
        "invalid");
}

TEST_CASE("a query is written in the page's charset, and a path in UTF-8") {
  CHECK(resolved("/é?q=é&r=ж#é", "windows-1252") ==
        "http://a.test/%C3%A9?q=%E9&r=%26%231078%3B#%C3%A9");
  CHECK(resolved("/?한똠", "EUC-KR") == "http://a.test/?%C7%D1%8Cc");
  CHECK(resolved("/?表", "Shift_JIS") == "http://a.test/?%95\\");
  CHECK(resolved("/?あ한", "ISO-2022-JP") == "http://a.test/?%1B$B$%22%1B(B%26%2354620%3B");
  CHECK(resolved("/?é", "UTF-16LE") == "http://a.test/?%C3%A9");
  CHECK(resolved("/?ș", "ISO-8859-16") == "http://a.test/?%BA");
  CHECK(resolved("/?a\u200Bb", "windows-1252") == "http://a.test/?a%26%238203%3Bb");
}

TEST_CASE("the bytes of a header's URL are kept as they are") {
  CHECK(Url::parse_header_value("/caf\xC3\xA9", page_url())->path() == "/caf%C3%A9");
  CHECK(Url::parse_header_value("/caf\xE9?\xFF", page_url())->href() == "http://a.test/caf%E9?%FF");
  CHECK(Url::parse_header_value("//bücher.test", page_url())->host() == "xn--bcher-kva.test");
  CHECK_FALSE(Url::parse_header_value("http://[", page_url()));
}

TEST_CASE("the canonical URL has no session id, fragment or userinfo") {
  CHECK(canonical_target("/p?PHPSESSID=1f") == "/p");
  CHECK(canonical_target("/p?phpsessid=1f&a=1#x") == "/p?a=1");
  CHECK(canonical_target("/p?a=1&CFID=1&CFTOKEN=2&b=2") == "/p?a=1&b=2");
  CHECK(canonical_target("/p?PHPSESSID=1f;topic=7") == "/p?topic=7");
  CHECK(canonical_target("/p;jsessionid=A.n1;v=2/q?ASPSESSIONIDQQ=Z") == "/p;v=2/q");
  CHECK(canonical_target("/x/..;jsessionid=A") == "/");

  CHECK(canonical_target("//me:pw@a.test/p#x") == "/p");
  CHECK(canonical_target("/p;jsessionid=A?PHPSESSID=1#x", true) == "/p;jsessionid=A?PHPSESSID=1");
}

TEST_CASE("a restored URL has the parts of the parsed one") {
  for (const char* text : {"http://a.test", "https://a.test:8443/x:y/?q=/:?", "http://[::1]/?",
                           "http://[::1]:81/a@b", "https://me:pw@a.test/p#x"}) {
    const auto parsed = Url::parse(text).value().canonical();
    const auto parts = [](const Url& url) {
      return std::vector<std::string_view>{url.username(), url.hostname(), url.host(),
                                           url.path(),     url.query(),    url.fragment()};
    };
    const auto restored = Url::restore(parsed.href());
    CHECK(parts(restored) == parts(parsed));
    CHECK(restored.port() == parsed.port());
  }
}

TEST_CASE("parameters that only resemble a session id stay") {
  const std::string target =
      GENERATE("/p?sid=12", "/p?sid=0123456789abcdef0123456789abcdef", "/p?cfid=3",
               "/p?session_id=7", "/p?xPHPSESSID=1", "/p?q=PHPSESSID=1", "/jsessionid=1");
  CHECK(canonical_target(target) == target);
}

}  // namespace sitekeep::web
