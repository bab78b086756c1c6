#include <fmt/format.h>

#include "tests/end_to_end/documents/published_files.hpp"
#include "tests/end_to_end/reading/served_room.hpp"
#include "tests/support/pdf.hpp"

namespace sitekeep::test {
namespace {

struct Sample {
  std::string path;
  std::string type;
  std::string bytes;
  std::string phrase;
};

/// Draws each text at its place, in this order.
std::string pdf_of(const std::vector<std::tuple<int, int, std::string>>& texts) {
  std::string content;
  for (const auto& [x, y, text] : texts)
    content += fmt::format("BT /F 8 Tf {} {} Td ({}) Tj ET\n", x, y, text);
  return pdf_drawing(content);
}

std::string two_column_pdf() {
  return pdf_of({{10, 180, "You may cancel and get a full"},
                 {170, 180, "Interest is paid monthly on"},
                 {10, 170, "refund when you send an inter-"},
                 {170, 170, "each account that is a well-"},
                 {10, 160, "national order form to our office"},
                 {170, 160, "known product of our own bank"}});
}

/// Two columns in a standard font, which only poppler-data can read. The left one wraps inside
/// 정기예금, and the right one says 대출 금리.
std::string korean_pdf() {
  return pdf_drawing(
      "BT /F 10 Tf 10 180 Td <C815AE30> Tj 0 -12 Td <C608AE08> Tj "
      "160 12 Td <B300CD9C> Tj 0 -12 Td <AE08B9AC> Tj ET",
      "",
      "<</Type/Font/Subtype/Type0/BaseFont/HYSMyeongJo-Medium/Encoding/UniKS-UCS2-H"
      "/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/HYSMyeongJo-Medium"
      "/CIDSystemInfo<</Registry(Adobe)/Ordering(Korea1)/Supplement 1>>"
      "/FontDescriptor<</Type/FontDescriptor/FontName/HYSMyeongJo-Medium/Flags 6>>>>]>>");
}

/// Search finds the phrase in the file. Erase then reaches the file, and search finds it no more.
void check_found_and_erased(const Sample& sample) {
  INFO(sample.path << ": " << sample.phrase);
  KeptSite site;
  site.server.serve(sample.path, sample.bytes, sample.type);
  site.link(sample.path);
  site.capture({"--report", "never"});
  const Words search{"search", '"' + sample.phrase + '"'};

  const auto hits = site.ask(search).at("hits");
  REQUIRE(hits.size() == 1);
  CHECK(hits.at(0).at("url") == site.server.url(sample.path));
  CHECK_THAT(hits.at(0).at("snippet"), !Catch::Equals("") && !Contains(std::string(1, '\0')));

  CHECK(site.decide({"erase", "--containing", sample.phrase}).at("erased").size() == 1);
  CHECK(site.ask(search).at("total") == 0);
}

const std::string kHtml = "text/html; charset=utf-8";
const std::string kPdf = "application/pdf";

}  // namespace

TEST_CASE("what captions say is found and erased, across cues too") {
  check_found_and_erased(GENERATE(
      Sample{"/a.vtt", "text/vtt",
             "WEBVTT\n\n00:01.000 --> 00:02.000\n<v Ann>We give a <b>full</b>\n\n"
             "two\n00:02.000 --> 00:03.000 align:start\nrefund &amp; more\n",
             "a full refund"},
      Sample{"/a.srt", "application/octet-stream",
             "1\r\n00:00:01,000 --> 00:00:02,000\r\nWe give a full\r\n\r\n"
             "2\r\n00:00:02,000 --> 00:00:03,000\r\nrefund.\r\n",
             "a full refund"},
      Sample{"/a.ttml", "application/ttml+xml",
             "<tt xmlns='http://www.w3.org/ns/ttml'><body><div><p begin='1s'>We give<br/>a "
             "full</p><p begin='2s'>refund</p></div></body></tt>",
             "give a full refund"},
      Sample{"/captions", "application/x-subrip",
             "1\n00:00:01,000 --> 00:00:02,000\n원금이\n\n2\n00:00:02,000 --> "
             "00:00:03,000\n보장됩니다\n",
             "원금이 보장됩니다"}));
}

TEST_CASE("a Korean term is found and erased however it is spaced or wrapped") {
  check_found_and_erased(
      GENERATE(Sample{"/a", kHtml, "<p>개인정보 처리방침을 읽으세요", "개인정보처리방침"},
               Sample{"/b", kHtml, "<p>개인정보처리방침을 읽으세요", "개인정보 처리방침"},
               Sample{"/c", kHtml, "<p>개인 정보 처리 방침", "개인정보 처리방침"},
               Sample{"/d.pdf", kPdf, korean_pdf(), "정기예금"},
               Sample{"/e.pdf", kPdf, korean_pdf(), "대출 금리"}));
}

TEST_CASE("a phrase is found and erased where a PDF wraps it") {
  const auto two_columns = two_column_pdf();
  const auto table = pdf_of({{10, 180, "Early notice is"},
                             {10, 170, "free of charge"},
                             {66, 180, "Late notice"},
                             {66, 170, "costs more"},
                             {10, 160, "Post is slow"},
                             {66, 160, "Mail is fast"}});
  check_found_and_erased(
      GENERATE_COPY(Sample{"/a.pdf", kPdf, two_columns, "a full refund"},
                    Sample{"/b.pdf", kPdf, two_columns, "an international order"},
                    Sample{"/c.pdf", kPdf, two_columns, "a well-known product"},
                    Sample{"/d.pdf", kPdf, table, "notice is free of charge"}));
}

TEST_CASE("a PDF is found and erased under a wrong type, and after a script's stray output") {
  const auto pdf = two_column_pdf();
  check_found_and_erased(
      GENERATE_COPY(Sample{"/a", "file/unknown", pdf, "a full refund"},
                    Sample{"/b", kHtml, "\r\n" + pdf, "a full refund"},
                    Sample{"/c", kHtml, "<b>Warning</b>: no cache<br>\n" + pdf, "a full refund"}));
}

TEST_CASE("a cell is found and erased as it is shown") {
  const std::string types = GENERATE("[Content_Types].xml", "[content_types].xml");
  const auto workbook = zipped(
      {{types, "<Types/>"},
       {"xl/workbook.xml", "<workbook/>"},
       {"xl/styles.xml", "<styleSheet><cellXfs><xf numFmtId='4'/></cellXfs></styleSheet>"},
       {"xl/worksheets/sheet1.xml",
        "<worksheet><sheetData><row><c s='0'><v>1219.989999999999998</v></c></row></sheetData>"
        "</worksheet>"}});
  check_found_and_erased({"/fees.xlsx", "application/octet-stream", workbook, "1,219.99"});
}

TEST_CASE("a quotation from a PDF stays in its column") {
  KeptSite site;
  site.server.serve("/terms.pdf", two_column_pdf(), kPdf);
  site.link("/terms.pdf");
  site.capture();
  CHECK(site.ask({"search", "cancel"}).at("hits").at(0).at("snippet") ==
        "You may cancel and get a full");
}

}  // namespace sitekeep::test
