#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "tests/support/process.hpp"

namespace sitekeep::test {

/// One page, drawn by `content`. `trailer` is added to the trailer's dictionary.
inline std::string pdf_drawing(
    const std::string& content, const std::string& trailer = "",
    const std::string& font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>") {
  const std::string fonts = "/Resources<</Font<</F 5 0 R>>>>";
  const std::vector<std::string> objects{
      "<</Type/Catalog/Pages 2 0 R>>", "<</Type/Pages/Kids[3 0 R]/Count 1>>",
      "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents 4 0 R" + fonts + ">>",
      fmt::format("<</Length {}>>\nstream\n{}\nendstream", content.size(), content), font};
  std::string pdf = "%PDF-1.4\n";
  std::string table = "xref\n0 6\n0000000000 65535 f \n";
  for (std::size_t i = 0; i < objects.size(); ++i) {
    table += fmt::format("{:010} 00000 n \n", pdf.size());
    pdf += fmt::format("{} 0 obj\n{}\nendobj\n", i + 1, objects[i]);
  }
  return pdf + table +
         fmt::format("trailer<</Size 6/Root 1 0 R{}>>\nstartxref\n{}\n%%EOF\n", trailer,
                     pdf.size());
}

inline std::string pdf_saying(const std::string& words, const std::string& drawing = "") {
  return pdf_drawing("BT /F 12 Tf 20 150 Td (" + words + ") Tj ET " + drawing);
}

/// The text of each sheet, as poppler reads it.
inline std::vector<std::string> sheets_of(const std::string& pdf) {
  const TempDir dir;
  write_bytes(dir / "a.pdf", pdf);
  const auto read = run_process({"pdftotext", "-raw", dir / "a.pdf", "-"});
  if (read.exit_code != 0 || !read.err.empty()) throw std::runtime_error{"pdftotext: " + read.err};
  std::vector<std::string> sheets{""};
  for (const char c : read.out) {
    if (c == '\f') {
      sheets.emplace_back();
    } else {
      sheets.back() += c == '\n' ? ' ' : c;
    }
  }
  sheets.pop_back();
  return sheets;
}

}  // namespace sitekeep::test
