#include "common/content/documents/office_text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "common/base/text.hpp"
#include "common/content/documents/document_child.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

constexpr std::string_view kCellEnd = " | ";

bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, name) > 0;
}

std::size_t number_in(std::string_view text, std::size_t otherwise) {
  std::from_chars(text.data(), text.data() + text.size(), otherwise);
  return otherwise;
}

/// For formatting that gives words another sense.
std::string_view mark_of(std::string_view name, const web::XmlAttributes& attributes) {
  if (is_among(attributes.get("w:val"), {"0", "false", "off"})) return {};
  if (is_among(name, {"strike", "dstrike", "delText"})) return "[struck] ";
  return name == "vanish" ? "[hidden] " : "";
}

}  // namespace

void OfficeText::read(std::string_view xml) {
  const auto declaration = xml.substr(0, 100).find("?>");
  open_.assign(1, {});
  const auto root = xml.find('<', declaration == std::string_view::npos ? 0 : declaration);
  if (root == std::string_view::npos || !web::read_xml(xml.substr(root), *this).empty())
    throw Unreadable{ReaderExit::broken};
  text_ += '\n';
}

void OfficeText::open(std::string_view name, const web::XmlAttributes& attributes) {
  if (open_.size() == 1) is_open_document_ = name.starts_with("document-");
  const auto outer = open_.back();
  auto& element = open_.emplace_back(Element{.name = std::string{name}, .begin = text_.size()});
  // A fallback repeats a text box, rPh spells a word out, and pPr formats the paragraph's mark.
  element.passed_over =
      outer.passed_over || is_among(name, {"Fallback", "rPh", "pPr", "page-number", "sheet-name"});
  element.holds_text =
      outer.holds_text ||
      (is_open_document_ ? is_among(name, {"p", "h"})
                         : is_among(name, {"t", "v", "delText", "oddHeader", "oddFooter"}));
  element.in_cell = outer.in_cell || is_among(name, {"tc", "c", "table-cell"});
  if (element.passed_over) return;

  if (name == "c" && outer.name == "row") open_sheet_cell(element, attributes);
  if (name == "row") column_ = 0;
  if (name == "sheet") text_.append(attributes.get("name")) += '\n';
  element.repeats = number_in(attributes.get(name == "table-row" ? "table:number-rows-repeated"
                                                                 : "table:number-columns-repeated"),
                              1);
  if (is_among(name, {"tab", "s", "br", "line-break", "lineBreak", "nbSpace", "fwSpace", "pt"}))
    text_ += ' ';
  if (is_among(name, {"noBreakHyphen", "hyphen"})) text_ += '-';
  text_ += mark_of(name, attributes);
  if (attributes.get("TargetMode") == "External") links_.emplace(attributes.get("Target"));
  if (name == "a") links_.emplace(attributes.get("xlink:href"));
}

/// A sheet leaves its empty cells out, so a cell such as C7 says where it stands.
void OfficeText::open_sheet_cell(Element& cell, const web::XmlAttributes& attributes) {
  std::size_t column = 0;
  for (const char letter : attributes.get("r").substr(0, 3)) {
    if (web::ascii::is_alpha(letter)) column = column * 26 + static_cast<std::size_t>(letter & 31);
  }
  while (++column_ < column) text_ += kCellEnd;
  cell.begin = text_.size();
  cell.shared = attributes.get("t") == "s";
}

void OfficeText::text(std::string_view piece) {
  if (open_.back().holds_text && !open_.back().passed_over) text_ += replace_all(piece, "\n", " ");
}

void OfficeText::close() {
  const auto element = std::move(open_.back());
  open_.pop_back();
  const auto& name = element.name;
  if (element.passed_over) return;
  if (name == "si" || element.shared) {
    auto own = text_.substr(element.begin);
    text_.resize(element.begin);
    if (name == "si") {
      shared_strings_.push_back(std::move(own));
    } else if (!own.empty()) {
      text_ += shared_strings_.at(number_in(own, shared_strings_.size()));
    }
  }
  if (name == "oddHeader" || name == "oddFooter") {
    static const RE2 kFormatCode{R"(&("[^"]*"|\d+|[A-Z]))"};
    auto own = text_.substr(element.begin);
    RE2::GlobalReplace(&own, kFormatCode, " ");
    text_.replace(element.begin, std::string::npos, own + '\n');
  }
  if (is_among(name, {"p", "h", "comment"})) text_ += element.in_cell ? ' ' : '\n';
  if (is_among(name, {"tc", "c", "table-cell", "covered-table-cell"})) text_ += kCellEnd;
  if (is_among(name, {"tr", "row", "table-row"})) {
    text_.resize(std::max(element.begin, text_.find_last_not_of(kCellEnd) + 1));
    text_ += element.in_cell ? ' ' : '\n';
  }
  if (element.repeats < 2) return;
  // A sheet ends in a million empty rows.
  constexpr std::size_t kMostEmpty = 100;
  const auto own = text_.substr(element.begin);
  const bool is_empty = trim(own, " |\n").empty();
  for (auto left = is_empty ? std::min(element.repeats, kMostEmpty) : element.repeats; --left > 0;)
    text_ += own;
}

}  // namespace sitekeep::content
