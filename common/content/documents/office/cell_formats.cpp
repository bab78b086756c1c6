#include "common/content/documents/office/cell_formats.hpp"

#include <charconv>
#include <cmath>

#include "common/content/documents/office/shown_cell.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {

CellFormats::CellFormats(const Package& package) {
  constexpr std::size_t kLongestCode = 1000;  // Excel allows 255 characters.
  constexpr std::string_view kHangulCharset = "129";
  bool is_korean = false;
  package.each_element("xl/styles.xml", [&](auto parent, auto name, const auto& attributes) {
    const auto id = number_in(attributes.get("numFmtId"), 0);
    if (parent == "numFmts")
      codes_[id] = parse_format_code(attributes.get("formatCode").substr(0, kLongestCode));
    if (parent == "cellXfs") ids_of_styles_.push_back(id);
    is_korean |= name == "charset" && attributes.get("val") == kHangulCharset;
  });
  if (ids_of_styles_.empty()) ids_of_styles_.push_back(0);
  for (const auto id : ids_of_styles_) {
    if (!codes_.contains(id)) codes_[id] = parse_format_code(built_in_format(id, is_korean));
  }
  package.each_element("xl/workbook.xml", [&](auto, auto, const auto& attributes) {
    counts_from_1904_ |= web::ascii::is_one_of(attributes.get("date1904"), {"1", "true"});
  });
}

std::string CellFormats::shown(const std::string& value, std::string_view type,
                               std::size_t style) const {
  if (value.empty() || type == "e" || type == "d") return value;
  if (type == "b") return value == "0" ? "FALSE" : "TRUE";
  const auto& code = codes_.at(ids_of_styles_.at(style < ids_of_styles_.size() ? style : 0));
  if (!type.empty() && type != "n") return shown_text(value, code);
  double number = 0;
  const auto* end = value.data() + value.size();
  const auto [stop, error] = std::from_chars(value.data(), end, number);
  if (stop != end || error != std::errc{} || !std::isfinite(number)) return value;
  return shown_number(number, code, counts_from_1904_);
}

}  // namespace sitekeep::content
