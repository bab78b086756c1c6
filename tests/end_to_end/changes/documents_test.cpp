#include "tests/end_to_end/changes/watched_site.hpp"
#include "tests/support/pdf.hpp"

namespace sitekeep::test {

using Catch::Contains;

namespace {

std::filesystem::path sample_document(const std::string& extension) {
  return std::string{SITEKEEP_SOURCE_DIR} + "/fixtures/documents/fares." + extension;
}

/// The sample, unpacked, edited by a shell command, and packed by another program.
std::string saved_again(const std::string& extension, const std::string& edit) {
  const TempDir dir;
  REQUIRE(
      run_process({"sh", "-ec", R"(unzip -q "$0" -d in; cd in; )" + edit + "; zip -qr ../out.zip .",
                   sample_document(extension)},
                  {.cwd = dir.path()})
          .exit_code == 0);
  return read_bytes(dir / "out.zip");
}

struct DocumentSite : WatchedSite {
  Kinds publish(const std::string& bytes, const std::string& report = "never") {
    page("/", links_to({"/download"}));
    server.serve("/download", bytes, "application/octet-stream");
    return capture({}, report);
  }
};

const Kinds kEdited{{"/download", "changed"}};
const Kinds kSavedAgain{{"/download", "cosmetic"}};

}  // namespace

TEST_CASE("each kind of document is read, whatever type the server gives it") {
  const std::string extension =
      GENERATE("docx", "xlsx", "pptx", "odt", "ods", "odp", "hwp", "hwpx");
  DocumentSite site;
  site.publish(read_bytes(sample_document(extension)));

  const bool table =
      extension == "docx" || extension == "xlsx" || extension == "odt" || extension == "ods";
  CHECK_THAT(site.run({"cat", "/download", "--text"}).out,
             Contains(table ? "Adult | 450 | 450\n어린이 | | 200\n" : "Adult 450\n어린이 200\n"));
}

TEST_CASE("an office file is cosmetic when saved again, and changed by a word or a picture") {
  const std::string extension = GENERATE("docx", "xlsx", "odp", "hwpx");
  const std::string edit = "find . -name '*.xml' -exec sed -i 's/200</250</' {} +";
  DocumentSite site;
  site.publish(read_bytes(sample_document(extension)));

  CHECK(site.publish(saved_again(extension, "true")) == kSavedAgain);
  CHECK(site.publish(saved_again(extension, edit)) == kEdited);
  CHECK_THAT(site.run({"diff"}).out, Contains("[-200-]{+250+}"));
  CHECK(site.publish(saved_again(extension, edit + "; mkdir media; echo x >media/stamp.png")) ==
        kEdited);
  CHECK_THAT(site.run({"diff"}).out, Contains("The text is the same, but pictures"));
}

TEST_CASE("a PDF is compared by its words and by its look") {
  DocumentSite site;
  site.publish(pdf_saying("The fee is 4 euros"));

  CHECK(site.publish(pdf_saying("The fee is 4 euros") + "% saved on Tuesday\n") == kSavedAgain);
  CHECK(site.publish(pdf_saying("The fee is 5 euros")) == kEdited);
  CHECK_THAT(site.run({"diff"}).out, Contains("The fee is [-4-]{+5+} euros"));
  CHECK(site.publish(pdf_saying("The fee is 5 euros", "20 153 100 1 re f")) == kEdited);
}

TEST_CASE("a document that cannot be read is named as such, and compared by its bytes") {
  auto locked_hwp = read_bytes(sample_document("hwp"));
  locked_hwp.at(locked_hwp.find("HWP Document File") + 36) |= 2;
  const auto [bytes, why] = GENERATE_COPY(table<std::string, std::string>(
      {{pdf_drawing("20 20 100 100 re f"), "may be a scan"},
       {pdf_drawing("", "/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O(" +
                            std::string(32, 'o') + ")/U(" + std::string(32, 'u') + ")>>"),
        "it is encrypted"},
       {locked_hwp, "it is encrypted"},
       {read_bytes(sample_document("docx")).substr(0, 3000), "it is broken"}}));
  DocumentSite site;
  site.publish(bytes);

  CHECK(site.publish(bytes + "\n") == kEdited);
  CHECK_THAT(site.run({"diff"}).out, Contains(why));
}

TEST_CASE("a missing pdftotext is named, whether or not its texts are still kept") {
  DocumentSite site;
  site.publish(pdf_saying("Refunds take ten days"), "always");
  const auto searched_without_poppler = [&] {
    const auto night = sitekeep(site.capture_words({}, "always"), {.env = {{"PATH", "/nowhere"}}});
    return run_process({"unzip", "-p", Json::parse(night.out).at("report"), "*/data/index/text-*",
                        "*/index.html"})
        .out;
  };

  CHECK_THAT(searched_without_poppler(), Contains("pdftotext (poppler-utils) is not installed"));
  CHECK(site.run({"verify"}).exit_code == 0);
  std::filesystem::remove_all(site.archive / "derived");
  CHECK_THAT(searched_without_poppler(), Contains("pdftotext (poppler-utils) is not installed"));
}

TEST_CASE("a page without a charset is warned of, and read by --default-charset") {
  WatchedSite site;
  site.server.serve("/", "<p>\xBE\xC8\xB3\xBB");
  site.capture();
  CHECK_THAT(site.summary.at("warnings").dump(), Contains("--default-charset"));

  site.capture({"--default-charset", "euc-kr"});
  CHECK(site.summary.at("warnings").empty());
  CHECK(site.run({"cat", "/", "--text"}).out == "안내\n");
  CHECK(sitekeep(site.capture_words({"--default-charset", "klingon"}, "never")).exit_code == 2);
}

}  // namespace sitekeep::test
