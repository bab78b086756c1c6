#include <catch2/catch.hpp>

#include "common/web/mime/charset.hpp"
#include "tests/common/web/scanning.hpp"

namespace sitekeep::web {

namespace {

std::string utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(big_endian ? unit >> 8U : unit);
    bytes += static_cast<char>(big_endian ? unit : unit >> 8U);
  }
  return bytes;
}

}  // namespace

TEST_CASE("a page's charset comes from BOM, header, meta, XML declaration, then the default") {
  const std::string meta = "<?xml version='1.0' encoding='gbk'?><meta charset=euc-kr>";
  CHECK(find_charset({"text/html", "koi8-r"}, "\xEF\xBB\xBF" + meta) == "UTF-8");
  CHECK(find_charset({"text/html", "koi8-r"}, meta) == "KOI8-R");
  CHECK(find_charset({"text/html", "utf-9"}, meta) == "EUC-KR");
  CHECK(find_charset({"text/html"}, "<?xml encoding='gbk'?><meta charset=utf-9>") == "GBK");
  CHECK(find_charset({"text/html", "utf-9"}, "<p>") == "windows-1252");
  CHECK(find_charset({"application/xhtml+xml"}, meta) == "GBK");
  CHECK(find_charset({"application/xhtml+xml"}, "<meta charset='gbk'/>") == "UTF-8");
}

TEST_CASE("a meta charset is found in each of its forms") {
  const auto [markup, charset] = GENERATE(table<std::string, std::string>({
      {"<META CONTENT='text/html;CHARSET = \"sjis\"' HTTP-EQUIV=Content-Type>", "Shift_JIS"},
      {"<meta content='text/html; charset=sjis'>", "windows-1252"},
      {"<!-- <meta charset=sjis> --><meta charset=bad><meta charset=' big5 '/>", "Big5"},
      {"<meta charset=utf-16>", "UTF-8"},
      {"<meta charset=x-user-defined>", "windows-1252"},
      {"<!--" + std::string(5000, ' ') + "--><meta charset=gb2312>", "GBK"},
  }));
  CHECK(find_charset({"text/html"}, markup) == charset);
}

TEST_CASE("a style sheet's charset falls back on the page's") {
  CHECK(find_charset({"text/css", "gbk"}, "@charset \"sjis\";", "Big5") == "GBK");
  CHECK(find_charset({"text/css"}, "@charset \"sjis\";", "Big5") == "Shift_JIS");
  CHECK(find_charset({"text/css"}, "@charset 'sjis';", "Big5") == "Big5");
  CHECK(find_charset({"text/css"}, "") == "UTF-8");
}

TEST_CASE("pages in legacy charsets give correct links and titles") {
  const auto [label, bytes, text] = GENERATE(table<std::string, std::string, std::string>({
      {"euc-kr", "\xC7\xD1\x8C\x63", "한똠"},
      {"shift_jis", "\x95\x5C\x87\x40", "表①"},
      {"euc-jp", "\xC6\xFC\xCB\xDC", "日本"},
      {"iso-2022-jp", "\x1B$B$\"<B\x1B(B", "あ実"},
      {"gb2312", "\xD6\xD0\x81\x5C", "中乗"},
      {"gb18030", "\x94\x39\xFC\x36", "\U0001F600"},
      {"big5", "\xB3\x5C\xA5\x5C", "許功"},
      {"koi8-r", "\xD6\xD5\xCB", "жук"},
      {"windows-1251", "\xE6\xF3\xEA", "жук"},
      {"iso-8859-1", "\x80\xE9", "€é"},
  }));
  INFO(label);
  const Scan found = scan_as("<meta charset=" + label + "><title>" + bytes + "</title><a href=\"/" +
                                 bytes + "?" + bytes + "\"><p style=\"b:url('/s" + bytes + "')\">",
                             "text/html");
  CHECK(found.title == text);
  REQUIRE(found.links.size() == 2);
  CHECK(percent_decode(found.links[0].url.path()) == "/" + text);
  CHECK(percent_decode(found.links[0].url.query()) == "?" + bytes);
  CHECK(percent_decode(found.links[1].url.path()) == "/s" + text);
}

TEST_CASE("UTF-16 pages are read in either byte order") {
  const bool big_endian = GENERATE(false, true);
  const Scan found =
      scan_as(utf16(u"\uFEFF<title>한</title><a href=/é?é>", big_endian), "text/html");
  CHECK(found.title == "한");
  CHECK(describe(found.links) == Texts{"page /%C3%A9?%C3%A9"});
  CHECK(scan_as(utf16(u"<title>한", false), "text/html; charset=utf-16").title == "한");
}

TEST_CASE("a stray lead byte does not swallow the markup after it") {
  const std::string label = GENERATE("shift_jis", "gbk", "big5", "euc-kr", "euc-jp", "utf-8");
  INFO(label);
  CHECK(targets_in("<p title=\"\xE4\">\xE4<a href=/x>", "text/html; charset=" + label) ==
        Texts{"/x"});
}

TEST_CASE("bad bytes decode to the replacement character") {
  CHECK(decode_text("a\xFF\xE2\x82z", "UTF-8") == "a\uFFFD\uFFFDz");
  CHECK(decode_text("a\xB0", "EUC-KR") == "a\uFFFD");
  CHECK(decode_text("\x85\x40", "Shift_JIS") == "\uFFFD@");
  CHECK(decode_text("\x80", "GBK") == "€");
  CHECK(decode_text("<a>", "replacement") == "\uFFFD");
}

TEST_CASE("a long text is decoded whole") {
  CHECK(decode_text(repeated("\xC7\xD1.", 50'000), "EUC-KR") == repeated("한.", 50'000));
}

}  // namespace sitekeep::web
