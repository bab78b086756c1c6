#include <catch2/catch.hpp>

#include "common/web/links/header_values.hpp"
#include "common/web/mime/media_type.hpp"
#include "tests/common/web/scanning.hpp"

namespace sitekeep::web {

using namespace std::string_literals;

TEST_CASE("a Link header splits at commas outside brackets and quotes") {
  const auto links = [](std::string_view value) {
    return describe(parse_link_header(value, page_url()));
  };
  CHECK(links(R"(</w_1,h_2/a.png>; rel=preload; title="x, y", </p2>; rel=next)") ==
        Texts{"asset /w_1,h_2/a.png", "page /p2"});
  CHECK(
      links(R"(<//c.test>; rel=preconnect,, junk, <s;1>; title="\", <no>"; REL="x stylesheet")") ==
      Texts{"asset /a/b/s;1"});
  CHECK(links("</caf\xE9#x>;rel=alternate;type=\"application/pdf\",<http://[>") ==
        Texts{"download /caf%E9"});
}

TEST_CASE("a Refresh value names a target only after a time") {
  CHECK(parse_refresh("0; URL = 'n.html' x") == "n.html");
  CHECK(parse_refresh("3;url=a;b=c") == "a;b=c");
  CHECK(parse_refresh("0; urlaub.html") == "urlaub.html");
  CHECK_FALSE(parse_refresh(GENERATE("", "5", "5; ", "url=x", "0x; url=x", "-1; url=x")));
}

TEST_CASE("the offered file name is decoded, and never has a folder") {
  const auto [value, name] = GENERATE(table<std::string, std::string>({
      {R"(attachment; filename*=UTF-8''men%C3%BC.pdf; filename="../m.pdf")", "menü.pdf"},
      {"attachment; filename=m.pdf; FILENAME*=iso-8859-1'de'men%FC.pdf", "menü.pdf"},
      {"attachment; filename*=utf-9''x; filename=\"../m.pdf\"", "m.pdf"},
      {"attachment; filename*=UTF-8''..%5C..%2Fa%0D%0Ab.pdf", "a b.pdf"},
      {R"(inline; filename="a;\"b\".pdf")", "a;\"b\".pdf"},
      {"attachment; filename=%ED%95%9C.pdf", "한.pdf"},
      {"attachment; filename=\"한 100%.pdf\"", "한 100%.pdf"},
      {"filename=men\xFC.pdf", "menü.pdf"},
      {"attachment; filename=..", ""},
      {"attachment", ""},
  }));
  CHECK(offered_filename(value) == name);
}

TEST_CASE("the last valid Content-Type counts") {
  const auto [value, essence, charset] = GENERATE(table<std::string, std::string, std::string>({
      {"Text/HTML ; Charset=\"Shift_JIS\"", "text/html", "Shift_JIS"},
      {"text/html;charset=gbk, text/html", "text/html", "gbk"},
      {"text/plain;charset=gbk, text/html, */*, junk", "text/html", ""},
      {"text/css;x=\"a,b/c\";charset=gbk;charset=big5", "text/css", "gbk"},
  }));
  const MediaType type = compute_media_type(value, "x");
  CHECK(type.essence == essence);
  CHECK(type.charset == charset);
}

TEST_CASE("a body is sniffed only where the standard says so, or it is plainly no page") {
  const std::string png = "\x89PNG\r\n\x1A\n";
  const std::string mp3_frame = "\xFF\xFB\x90"s + std::string(414, '\0');
  const auto [label, bytes, essence] = GENERATE_COPY(table<std::string, std::string, std::string>({
      {"", "\n<!DOCTYPE HTML>", "text/html"},
      {"html", "<?xml ", "text/xml"},
      {"", "", "text/plain"},
      {"", "\1", "application/octet-stream"},
      {"",
       "\0\0\0\x10"
       "ftypmp42\0\0\0\0"s,
       "video/mp4"},
      {"", mp3_frame + mp3_frame, "audio/mpeg"},
      {"text/plain", "<html>", "text/plain"},
      {"text/plain", png, "image/png"},
      {"image/jpeg", png, "image/png"},
      {"image/svg+xml", png, "image/svg+xml"},
      {"audio/ogg", "OggS\0"s, "audio/ogg"},
      {"application/octet-stream", "<html>", "application/octet-stream"},
      {"text/html", "wOF2\0\1\0\0"s, "font/woff2"},
      {"text/html", png, "image/png"},
      {"text/html", "%PDF-1.7", "application/pdf"},
      {"text/html", "PK\3\4", "application/zip"},
      {"text/html", "BMW <b>cars</b>", "text/html"},
      {"text/html", "OTTO <b>shop</b>", "text/html"},
  }));
  INFO(label << ' ' << bytes);
  CHECK(compute_media_type(label, bytes).essence == essence);
}

TEST_CASE("nosniff keeps an unlabelled body from becoming a page") {
  CHECK(compute_media_type("", "<html>", true).essence == "text/plain");
  CHECK(compute_media_type("image/jpeg", "GIF89a", true).essence == "image/jpeg");
}

}  // namespace sitekeep::web
