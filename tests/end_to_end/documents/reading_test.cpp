#include "tests/end_to_end/documents/published_files.hpp"
#include "tests/support/pdf.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

using Catch::Contains;

namespace {

/// A line in Helvetica, and one in a Korean font whose character map no machine has.
std::string pdf_with_lost_font(const std::string& korean) {
  auto pdf =
      pdf_drawing("BT /F 12 Tf 20 150 Td (Overdraft) Tj /K 12 Tf <" + korean + "> Tj ET", "",
                  "<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"
                  "/K<</Type/Font/Subtype/Type0/BaseFont/HYSMyeongJo-Medium/Encoding/UniKS-Absent-H"
                  "/DescendantFonts[<</Type/Font/Subtype/CIDFontType0/BaseFont/HYSMyeongJo-Medium"
                  "/CIDSystemInfo<</Registry(Adobe)/Ordering(Korea1)/Supplement 1>>>>]>>>>");
  const std::string one_font = "<</F 5 0 R>>";
  return pdf.replace(pdf.find(one_font), one_font.size(), " 5 0 R      ");
}

std::string pdf_with_attachment() {
  auto pdf = pdf_saying("Overdraft");
  return pdf.insert(pdf.find("/Type/Catalog"),
                    "/Names<</EmbeddedFiles<</Names[(a.txt)<</F(a.txt)/EF<</F 4 0 R>>>>]>>>>");
}

}  // namespace

TEST_CASE("a document is searched under any type that a server gives it") {
  const std::string type =
      GENERATE("file/unknown", "text/html; charset=euc-kr", "text/plain", "application/json",
               "image/jpeg", "application/x-msdownload", "doesn/matter", "unknown");
  CAPTURE(type);
  DownloadSite site;
  site.publish({{"a", sample("hwp")},
                {"b", sample("hwpx")},
                {"c", sample("xlsx")},
                {"d", "\r\n\r\n" + pdf_saying("Adult 450")}},
               type);

  CHECK(site.ask({"search", "Adult"}).at("total") == 4);
}

TEST_CASE("a document that is served as a page gets a diff of its words") {
  DownloadSite site;
  site.publish({{"fees", pdf_saying("The fee is 4 euros")}}, "text/html");
  site.publish({{"fees", pdf_saying("The fee is 5 euros")}}, "text/html");

  CHECK_THAT(site.run({"diff"}).out, Contains("The fee is [-4-]{+5+} euros"));
}

TEST_CASE("a PDF is searched although its download script printed a warning first") {
  DownloadSite site;
  site.publish({{"fees", "<b>Notice</b>: Undefined index<br>\n" + pdf_saying("Overdraft")}},
               "text/html");

  CHECK(site.text_of("fees") == "Overdraft\n");
  CHECK(site.ask({"search", "Overdraft"}).at("total") == 1);
}

TEST_CASE("a page that mentions a PDF's signature is still a page") {
  DownloadSite site;
  site.publish({{"help", "<p>Every such file begins with %PDF-1.7 or the like."}}, "text/html");

  CHECK(site.text_of("help") == "Every such file begins with %PDF-1.7 or the like.\n");
}

TEST_CASE("a search names a document that was only partly read, with the cause") {
  const auto [bytes, why] = GENERATE(table<std::string, std::string>(
      {{pdf_with_lost_font("C694AE08"), "character map"},
       {pdf_saying("Overdraft", "/Lost Do"), "a part of it is damaged"},
       {pdf_with_attachment(), "attached to it are not read"},
       {repacked(sample("docx"), "mkdir word/embeddings; echo x >word/embeddings/fees.bin"),
        "embedded in it are not read"}}));
  DownloadSite site;
  site.publish({{"terms", bytes}});

  const auto unsearched = site.ask({"search", "unicorn"}).at("unsearched");

  REQUIRE(unsearched.size() == 1);
  CHECK(unsearched.at(0).at("partly") == true);
  CHECK_THAT(unsearched.dump(), Contains(why));
}

TEST_CASE("an edit to the unread part of a document is a change, and the diff says why") {
  const auto [change, diff] =
      verdict_on(pdf_with_lost_font("C694AE08"), pdf_with_lost_font("C774C790"));

  CHECK(change == "changed");
  CHECK_THAT(diff, Contains("Only a part of its text was read") && Contains("character map"));
}

TEST_CASE("a diff of words says so if a part of the document was not read") {
  const auto diff =
      verdict_on(pdf_saying("Fee 4", "/Lost Do"), pdf_saying("Fee 5", "/Lost Do")).diff;

  CHECK_THAT(diff, Contains("[-4-]{+5+}") && Contains("Only a part of its text was read"));
}

TEST_CASE("no file that Hancom's software wrote is taken for broken or binary") {
  const auto folder = public_data(GENERATE("documents/hwplib", "documents/hwpxlib"));
  if (!folder) SKIP("the public documents are absent");
  Files files;
  for (const auto& [name, bytes] : read_tree(*folder)) files[std::to_string(files.size())] = bytes;
  DownloadSite site;
  site.publish(files, "file/unknown");

  const auto answer = site.ask({"search", "테스트"});

  CHECK(answer.at("total") > 0);
  CHECK_THAT(answer.at("unsearched").dump(), !Contains("broken") && !Contains("binary"));
}

}  // namespace sitekeep::test
