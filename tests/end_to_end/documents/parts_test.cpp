#include "tests/end_to_end/documents/published_files.hpp"
#include "tests/support/pdf.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

using Catch::Contains;

namespace {

Kinds all_are(const std::string& change, const Files& files) {
  Kinds kinds;
  for (const auto& [name, bytes] : files) kinds['/' + name] = change;
  return kinds;
}

void check_cosmetic(const Files& before, const Files& saved) {
  Files after;
  for (const auto& [name, bytes] : before) after[name] = saved.at(name);
  DownloadSite site;
  site.publish(before);
  const auto kinds = site.publish(after);
  INFO(site.run({"diff"}).out);
  CHECK(kinds == all_are("cosmetic", after));
}

}  // namespace

TEST_CASE("each public pair of documents that differ in meaning is changed") {
  const auto folder = public_data("document-pairs");
  if (!folder) SKIP("the public pairs of documents are absent");
  const auto after = read_tree(*folder / "after");
  DownloadSite site;
  site.publish(read_tree(*folder / "before"));

  CHECK(site.publish(after) == all_are("changed", after));
}

TEST_CASE("a file that LibreOffice saves for the first time is cosmetic") {
  auto files = office_samples();
  // Of these it loses an imported page, a table's shading, a list's format and a chart's labels.
  for (const auto* name : {"docx-altchunk.docx", "docx-field-hyperlink.docx",
                           "docx-list-start.docx", "xlsx-dollar-to-euro.xlsx"})
    files.erase(name);

  check_cosmetic(files, saved_samples());
}

TEST_CASE("a file that LibreOffice saves again is cosmetic") {
  check_cosmetic(saved_samples(), saved_by_libreoffice(saved_samples()));
}

TEST_CASE("an edit to another program's file is a change although LibreOffice saved it") {
  const Files edits{{"margin", R"(s/<w:pgMar w:left="/&2/)"},
                    {"outline", "s|<w:rPr>|&<w:outline/>|g"},
                    {"indent", R"(s|</w:pPr>|<w:ind w:left="900"/>&|)"},
                    {"tab", "s|<w:t>|<w:tab/>&|"}};
  const auto foreign = repacked(sample("docx"), "sed -i s/LibreOffice/Other/g docProps/app.xml");
  Files before{{"unedited.docx", foreign}};
  Files after = before;
  for (const auto& [name, edit] : edits) {
    before[name + ".docx"] = foreign;
    after[name + ".docx"] = repacked(foreign, "sed -i '" + edit + "' word/document.xml");
  }
  auto expected = all_are("changed", after);
  expected["/unedited.docx"] = "cosmetic";
  DownloadSite site;
  site.publish(before);

  CHECK(site.publish(saved_by_libreoffice(after)) == expected);
}

TEST_CASE("a field in a sheet's page header counts although LibreOffice saved the file") {
  const auto edited = repacked(sample("xlsx"), "sed -i 's/&amp;A/\\&amp;N/' xl/worksheets/*.xml");
  const auto saved = saved_by_libreoffice({{"a.xlsx", sample("xlsx")}, {"b.xlsx", edited}});

  CHECK(verdict_on(saved.at("a.xlsx"), saved.at("b.xlsx")).change == "changed");
}

TEST_CASE("where the words of an office file are the same, the diff names the part that differs") {
  const auto [extension, edit, part] = GENERATE(table<std::string, std::string, std::string>({
      {"xlsx", R"(sed -i 's/hidden="false"/hidden="true"/g' xl/worksheets/sheet1.xml)",
       "hidden rows or columns"},
      {"xlsx", "sed -i 's|<v>200</v>|<f>B1-250</f>&|' xl/worksheets/sheet1.xml", "formulas"},
      {"docx", R"(sed -i 's|<w:rPr>|&<w:color w:val="FFFFFF"/>|g' word/document.xml)",
       "the colours of letters"},
      {"docx", "echo x >word/vbaProject.bin", "macros"},
      {"pptx", R"(sed -i 's/<p:sld /&show="0" /' ppt/slides/slide1.xml)", "hidden slides"},
      {"odt", "echo '<new/>' >unheard-of.xml", "unheard-of.xml"},
      {"hwpx", R"(sed -i 's/<hp:p\b/& unheardOf="1"/' Contents/section0.xml)", "section0.xml"},
  }));
  CAPTURE(edit);

  const auto [change, diff] = verdict_on(sample(extension), repacked(sample(extension), edit));

  CHECK(change == "changed");
  CHECK_THAT(diff, Contains("The text is the same") && Contains(part));
}

TEST_CASE("what Word writes anew at each save is cosmetic") {
  const auto saved = repacked(
      sample("docx"),
      R"(sed -i 's|<w:p>|<w:p w:rsidR="00A1"><w:proofErr w:type="spellStart"/>|' word/document.xml;)"
      R"(sed -i 's|<cp:revision>|&7|' docProps/core.xml;)"
      R"(sed -i 's|<TotalTime>|&9|' docProps/app.xml)");

  CHECK(verdict_on(sample("docx"), saved).change == "cosmetic");
}

TEST_CASE("a PDF is changed by a property that no page shows") {
  const auto titled = [](const std::string& info) {
    return pdf_drawing("BT /F 12 Tf 20 150 Td (Fees) Tj ET", "/Info<<" + info + ">>");
  };

  CHECK(verdict_on(titled("/ModDate(D:2024)"), titled("/ModDate(D:2025)")).change == "cosmetic");
  CHECK_THAT(verdict_on(titled("/Title(Draft)"), titled("/Title(Final)")).diff,
             Contains("the title, the author or other properties differ"));
}

TEST_CASE("a PDF's font counts although it is named like the key of a date") {
  const auto set_in = [](const std::string& font) {
    auto pdf = pdf_drawing("BT /M 12 Tf 20 150 Td (Fees) Tj ET", "",
                           "<</Type/Font/Subtype/Type1/BaseFont/" + font + ">>");
    return pdf.replace(pdf.find("/F 5 0 R"), 2, "/M");
  };

  CHECK_THAT(verdict_on(set_in("Helvetica"), set_in("Courier")).diff,
             Contains("the pages look different"));
}

TEST_CASE("a clock in a document's words does not hide a change to its drawing") {
  DownloadSite site;
  site.publish({{"fees", pdf_saying("Updated 10 minutes ago")}});

  CHECK(site.publish({{"fees", pdf_saying("Updated 12 minutes ago", "20 20 90 90 re f")}}) ==
        Kinds{{"/fees", "changed"}});
}

TEST_CASE("a ZIP whose members differ only in date is cosmetic") {
  const auto zip = zipped({{"fees.csv", "adult,450\n"}, {"forms/claim.txt", "Name:\n"}});

  CHECK(verdict_on(zip, repacked(zip, "touch -d 2001-02-03 fees.csv")).change == "cosmetic");
}

TEST_CASE("the diff of a ZIP names the members that differ") {
  const auto [change, diff] = verdict_on(zipped({{"fees.csv", "450"}, {"old.txt", "a"}}),
                                         zipped({{"fees.csv", "480"}, {"new.txt", "a"}}));

  CHECK(change == "changed");
  CHECK_THAT(diff, Contains("fees.csv differs") && Contains("old.txt was removed") &&
                       Contains("new.txt was added"));
}

}  // namespace sitekeep::test
