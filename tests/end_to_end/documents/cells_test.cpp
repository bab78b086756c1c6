#include <fmt/format.h>

#include "tests/end_to_end/documents/published_files.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

struct Cell {
  std::string value;
  std::string format;  ///< A code, as it stands in XML.
  std::string shown;
};

/// Checks a workbook with a row for each cell.
void check_cells(const std::vector<Cell>& cells, const std::string& properties = "") {
  std::string formats;
  std::string styles;
  std::string rows;
  std::string expected;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    formats += fmt::format("<numFmt numFmtId='{}' formatCode='{}'/>", 200 + at, cells[at].format);
    styles += fmt::format("<xf numFmtId='{}'/>", 200 + at);
    rows += fmt::format("<row><c s='{}'><v>{}</v></c></row>", at, cells[at].value);
    expected += cells[at].shown + '\n';
  }
  DownloadSite site;
  site.publish({{"book", zipped({{"[Content_Types].xml", "<Types/>"},
                                 {"xl/workbook.xml", "<workbook>" + properties + "</workbook>"},
                                 {"xl/styles.xml", "<styleSheet><numFmts>" + formats +
                                                       "</numFmts><cellXfs>" + styles +
                                                       "</cellXfs></styleSheet>"},
                                 {"xl/worksheets/sheet1.xml", "<worksheet><sheetData>" + rows +
                                                                  "</sheetData></worksheet>"}})}});
  CHECK(site.text_of("book") == expected);
}

}  // namespace

TEST_CASE("a cell's number is rounded and grouped as its format says") {
  check_cells({{"19.989999999999998", "General", "19.99"},
               {"0.30000000000000004", "General", "0.3"},
               {"1.005", "0.00", "1.01"},
               {"999.996", "#,##0.00", "1,000.00"},
               {"1234567", "#,##0,", "1,235"},
               {"42", "00000", "00042"},
               {"0.0345", "0.00%", "3.45%"},
               {"12345", "0.00E+00", "1.23E+04"},
               {"2.75", "# ?/?", "2 3/4"},
               {"1012345678", "000-0000-0000", "010-1234-5678"}});
}

TEST_CASE("a cell shows its currency and its sign") {
  check_cells({{"1500", "[$€-407]#,##0.00", "€1,500.00"},
               {"1500", R"(#,##0"원")", "1,500원"},
               {"-1500", R"(\$#,##0)", "-$1,500"},
               {"-1500", "#,##0;[Red](#,##0)", "(1,500)"},
               {"0", R"(0;-0;"free")", "free"},
               {"2500000", R"([>=1000000]0.0,,"M";0)", "2.5M"}});
}

TEST_CASE("a cell's count of days is shown as a date or a time") {
  check_cells({{"45648", "yyyy-mm-dd", "2024-12-22"},
               {"45648", "dddd, d mmmm yyyy", "Sunday, 22 December 2024"},
               {"45648", R"(yyyy"년" m"월" d"일" (aaa))", "2024년 12월 22일 (일)"},
               {"45648.5625", "m/d/yy h:mm AM/PM", "12/22/24 1:30 PM"},
               {"1.5", "[h]:mm", "36:00"},
               {"1e300", "yyyy", "1E+300"}});
}

TEST_CASE("a workbook may count its days from 1904") {
  check_cells({{"44186", "yyyy-mm-dd", "2024-12-22"}}, "<workbookPr date1904='1'/>");
}

TEST_CASE("a workbook is read although its members are named in another case") {
  const auto file = public_data("documents/poi/49609.xlsx");
  if (!file) SKIP("the public documents are absent");
  DownloadSite site;
  site.publish({{"book", read_bytes(*file)}});
  CHECK_THAT(site.text_of("book"), Catch::Contains("Cycle | A1 | A2"));
}

TEST_CASE("a font that says it is not struck gives no mark") {
  const auto file = public_data("documents/poi/bug66675.xlsx");
  if (!file) SKIP("the public documents are absent");
  DownloadSite site;
  site.publish({{"book", read_bytes(*file)}});
  CHECK_THAT(site.text_of("book"),
             Catch::Contains("Measured Production Gas") && !Catch::Contains("[struck]"));
}

}  // namespace sitekeep::test
