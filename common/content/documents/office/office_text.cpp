#include "common/content/documents/office/office_text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "common/base/text.hpp"
#include "common/content/documents/document_child.hpp"
#include "common/content/documents/is_among.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

constexpr std::string_view kCellEnd = " | ";
constexpr std::string_view kStruck = "[struck] ";

bool is_sheet_header(std::string_view name) {
  return is_among(
      name, {"oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter"});
}

/// A fallback repeats a text box, rPh spells a word out, pPr formats the paragraph's mark, and the
/// others are filled in by the program that shows the page.
bool is_passed_over(std::string_view name, const web::XmlAttributes& attributes) {
  return is_among(name, {"Fallback", "rPh", "pPr", "page-number", "sheet-name"}) ||
         (name == "fld" && attributes.get("type") == "slidenum");
}

}  // namespace

std::string OfficeText::read(std::string_view xml) {
  open_.assign(1, {});
  if (!read_xml_member(xml, *this)) throw Unreadable{ReaderExit::broken};
  return std::exchange(text_, {}) + '\n';
}

void OfficeText::open(std::string_view name, const web::XmlAttributes& attributes) {
  if (open_.size() == 1) {
    is_open_document_ = name.starts_with("document-");
    is_slide_template_ = name == "sldLayout" || name == "sldMaster";
  }
  // A placeholder's prompt is not shown on any slide. It stands in sp/nvSpPr/nvPr.
  if (is_slide_template_ && name == "ph" && open_.size() > 3)
    open_[open_.size() - 3].passed_over = true;
  const auto outer = open_.back();
  auto& element = open_.emplace_back(Element{.name = std::string{name}, .begin = text_.size()});
  element.passed_over = outer.passed_over || is_passed_over(name, attributes);
  element.holds_text =
      outer.holds_text ||
      (is_open_document_
           ? is_among(name, {"p", "h"})
           : is_among(name, {"t", "v", "delText", "mainText", "subText", "script"}) ||
                 is_sheet_header(name) ||
                 (name == "text" && is_among(outer.name, {"cm", "threadedComment", "edit"})));
  element.in_cell = outer.in_cell || is_among(name, {"tc", "c", "table-cell"});
  if (element.passed_over) return;

  if (name == "c" && outer.name == "row") open_sheet_cell(element, attributes);
  if (name == "row") column_ = 0;
  if (name == "sheet") text_.append(attributes.get("name")) += '\n';
  element.repeats = number_in(attributes.get(name == "table-row" ? "table:number-rows-repeated"
                                                                 : "table:number-columns-repeated"),
                              1);
  if (is_among(name, {"tab", "s", "br", "line-break", "lineBreak", "nbSpace", "fwSpace", "pt",
                      "subText"}))
    text_ += ' ';
  if (is_among(name, {"noBreakHyphen", "hyphen"})) text_ += '-';
  if (is_among(name, {"btn", "checkBtn", "radioBtn"}))
    text_.append(attributes.get("caption")) += ' ';
  if (name == "compose") text_ += attributes.get("composeText");
  if (name == "textart") text_.append(attributes.get("text")) += '\n';
  note_mark(name, attributes);
}

/// For formatting that gives words another sense.
void OfficeText::note_mark(std::string_view name, const web::XmlAttributes& attributes) {
  if (name == "deleteBegin") text_ += kStruck;
  if (!is_among(name, {"strike", "dstrike", "delText", "vanish"}) ||
      is_among(attribute(attributes, "val"), {"0", "false", "off"}))
    return;
  mark_ = name == "vanish" ? "[hidden] " : kStruck;
}

/// A sheet leaves its empty cells out, so a cell such as C7 says where it stands.
void OfficeText::open_sheet_cell(Element& cell, const web::XmlAttributes& attributes) {
  std::size_t column = 0;
  for (const char letter : attributes.get("r").substr(0, 3)) {
    if (web::ascii::is_alpha(letter)) column = column * 26 + static_cast<std::size_t>(letter & 31);
  }
  while (++column_ < column) text_ += kCellEnd;
  cell.begin = text_.size();
  cell_type_ = attributes.get("t");
  cell_style_ = number_in(attributes.get("s"), 0);
}

void OfficeText::close_sheet_cell(const Element& cell) {
  auto value = text_.substr(cell.begin);
  if (cell_type_ == "s" && !value.empty())
    value = shared_strings_.at(number_in(value, shared_strings_.size()));
  text_.replace(cell.begin, std::string::npos, formats_.shown(value, cell_type_, cell_style_));
}

void OfficeText::text(std::string_view piece) {
  if (!open_.back().holds_text || open_.back().passed_over) return;
  if (std::exchange(written_mark_, mark_) != mark_) text_ += mark_;
  text_ += replace_all(piece, "\n", " ");
}

void OfficeText::close() {
  const auto element = std::move(open_.back());
  open_.pop_back();
  const auto& name = element.name;
  if (element.passed_over) return;
  if (is_among(name, {"r", "p", "si", "c"})) mark_.clear();
  if (is_among(name, {"p", "si", "c"})) written_mark_.clear();
  if (name == "si") {
    shared_strings_.push_back(text_.substr(element.begin));
    text_.resize(element.begin);
  }
  if (name == "c" && open_.back().name == "row") close_sheet_cell(element);
  if (is_sheet_header(name)) {
    static const RE2 kFormatCode{R"(&("[^"]*"|\d+|K[[:xdigit:]]{2}[[:xdigit:]+-]{4}|[A-Z]))"};
    auto own = text_.substr(element.begin);
    RE2::GlobalReplace(&own, kFormatCode, " ");
    text_.replace(element.begin, std::string::npos, own + '\n');
  }
  if (is_among(name, {"p", "h", "comment", "cm", "threadedComment", "script"}))
    text_ += element.in_cell ? ' ' : '\n';
  if (is_among(name, {"tc", "c", "table-cell", "covered-table-cell"})) text_ += kCellEnd;
  if (is_among(name, {"tr", "row", "table-row"})) {
    text_.resize(std::max(element.begin, text_.find_last_not_of(kCellEnd) + 1));
    text_ += element.in_cell ? ' ' : '\n';
  }
  if (element.repeats > 1) repeat(element);
}

void OfficeText::repeat(const Element& element) {
  // A sheet ends in a million empty rows.
  constexpr std::size_t kMostEmpty = 100;
  const auto own = text_.substr(element.begin);
  const bool is_empty = trim(own, " |\n").empty();
  for (auto left = is_empty ? std::min(element.repeats, kMostEmpty) : element.repeats; --left > 0;)
    text_ += own;
}

}  // namespace sitekeep::content
