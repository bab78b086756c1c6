#include "common/content/documents/traits/sheet_styles.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <set>

#include "common/content/documents/compare/lasting_markup.hpp"
#include "common/content/documents/is_among.hpp"
#include "common/content/documents/traits/theme.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

/// The colours 8 to 63 of a workbook that has no palette (ECMA-376, part 1, 18.8.27).
constexpr std::string_view kIndexedColours =
    "000000ffffffff000000ff000000ffffff00ff00ff00ffff800000008000000080808000800080008080c0c0c0"
    "8080809999ff993366ffffccccffff660066ff80800066ccccccff000080ff00ffffff0000ffff800080800000"
    "0080800000ff00ccffccffffccffccffff9999ccffff99cccc99ffffcc993366ff33cccc99cc00ffcc00ff9900"
    "ff6600666699969696003366339966003300333300993300993366333399333333";

const XmlNode& nth_child(const XmlNode& list, const std::string& number) {
  const auto index = number_in(number, 0);
  return index < list.children.size() ? list.children[index] : list.at("none");
}

struct CellAddress {
  std::ptrdiff_t column = 0;
  std::ptrdiff_t row = 0;

  auto operator<=>(const CellAddress&) const = default;
};

/// Of a name such as "C7".
CellAddress address_of_cell(std::string_view name) {
  CellAddress address;
  for (const char c : name.substr(0, 10)) {
    if (web::ascii::is_alpha(c)) address.column = address.column * 26 + (c & 31);
    if (web::ascii::is_digit(c)) address.row = address.row * 10 + (c - '0');
  }
  return address;
}

/// With each reference as its distance from `cell`, so that it is the same for all cells that
/// share the formula. Spaces, and the brackets of "TRUE()", are left out.
std::string relative_formula(const std::string& formula, CellAddress cell) {
  static const RE2 kToken{R"((?s)((\$?)[A-Z]{1,3}(\$?)\d+\b|"[^"]*"|\w+|\(\)|.))"};
  static const RE2 kReference{R"(\$?[A-Z]{1,3}\$?\d+)"};
  std::string relative;
  re2::StringPiece rest{formula};
  for (std::string token, fixes_column, fixes_row;
       RE2::Consume(&rest, kToken, &token, &fixes_column, &fixes_row);) {
    if (RE2::FullMatch(token, kReference)) {
      const auto [column, row] = address_of_cell(token);
      token = fmt::format("[{}{},{}{}]", fixes_column,
                          column - (fixes_column.empty() ? cell.column : 0), fixes_row,
                          row - (fixes_row.empty() ? cell.row : 0));
    }
    if (token != " " && token != "()") relative += token;
  }
  return relative.append(rest.data(), rest.size());
}

/// LibreOffice spells out the font of a page's header and that it is centred, and trims its end.
void remove_fonts_of_headers(XmlNode& headers) {
  static const RE2 kFont{R"(^&C| +$|&("[^"]*"|\d+|K[[:xdigit:]]{2}[[:xdigit:]+-]{4}|[BI]))"};
  for (auto& header : headers.children) {
    for (auto& child : header.children) RE2::GlobalReplace(&child.text, kFont, "");
  }
}

class SheetStyles : public Styles {
 public:
  explicit SheetStyles(const Package& package)
      : theme_{package},
        styles_{tree_of(package, "xl/styles.xml")},
        strings_{tree_of(package, "xl/sharedstrings.xml")} {
    resolve_colours(styles_);
    resolve_colours(strings_);
    remove_save_time_markup(strings_);
  }

  std::optional<Format> apply(XmlNode& element, const Format& outer) override {
    const auto name = element.name();
    if (name == "wsDr" || name == "chartSpace") theme_.resolve_colours(element);
    if (name == "worksheet") open_sheet(element);
    if (name == "headerFooter") remove_fonts_of_headers(element);
    if (name == "cols") spell_out_columns(element);
    if (name == "row") apply_to_row(element);
    if (name == "mergeCell") element.set(kPlace, element.get("ref"));
    if (name == "definedName")
      element.set(kPlace, element.get("name") + element.get("localSheetId"));
    if (name == "cfRule" && !element.get("dxfId").empty()) {
      element.children.push_back(nth_child(styles_.at("dxfs"), element.get("dxfId")));
      element.unset("dxfId");
    }
    if (element.tag == "c" || element.tag == "x:c") return apply_to_cell(element);
    if (name != "r" || !element.has("rPr")) return std::nullopt;
    auto format = element.tag == "a:r" ? outer : Format{};
    add_properties(format, element.at("rPr"), element.tag == "a:r" ? "rPr" : "font");
    element.remove("rPr");
    return format;
  }

 private:
  void open_sheet(XmlNode& sheet) {
    constexpr std::size_t kMostCovered = 1'000'000;
    resolve_colours(sheet);
    shared_formulas_.clear();
    covered_.clear();
    for (const auto& merged : sheet.at("mergeCells").children) {
      const auto range = merged.get("ref");
      const auto first = address_of_cell(range.substr(0, range.find(':')));
      const auto last = address_of_cell(without_prefix(range));
      for (auto cell = first; cell < last && covered_.size() < kMostCovered;) {
        cell = cell.row < last.row ? CellAddress{cell.column, cell.row + 1}
                                   : CellAddress{cell.column + 1, first.row};
        covered_.insert(cell);
      }
    }
  }

  void apply_to_formula(XmlNode& formula, CellAddress cell) {
    auto relative = relative_formula(formula.inner_text(), cell);
    if (formula.get("t") == "shared")
      relative = shared_formulas_.emplace(formula.get("si"), relative).first->second;
    formula.children = {{.text = relative}};
  }

  /// Black text is the same as text without a colour.
  void resolve_colours(XmlNode& node) const {
    static constexpr std::array<const char*, 12> kThemeOrder{
        "lt1",     "dk1",     "lt2",     "dk2",     "accent1", "accent2",
        "accent3", "accent4", "accent5", "accent6", "hlink",   "folHlink"};
    for (auto& child : node.children) resolve_colours(child);
    if (!is_among(node.name(), {"color", "fgColor", "bgColor", "tabColor"})) return;
    auto colour = node.get("rgb");
    if (const auto index = number_in(node.get("theme"), 99); index < kThemeOrder.size())
      colour = theme_.colour(kThemeOrder.at(index));
    if (const auto index = number_in(node.get("indexed"), 64); index < 64) {
      colour = nth_child(styles_.at("colors/indexedColors"), node.get("indexed")).get("rgb");
      if (colour.empty()) colour = kIndexedColours.substr(6 * (index < 8 ? index : index - 8), 6);
    }
    if (colour.size() == 8) colour.erase(0, 2);
    const auto tint = std::strtod(node.get("tint").c_str(), nullptr);
    colour = with_lightness(colour, 1 - std::abs(tint), std::max(tint, 0.0));
    node.attributes = {{"rgb", node.name() == "color" && colour == "000000" ? "" : colour}};
  }

  /// What shows even if the cell is empty.
  [[nodiscard]] Format fill_and_border(const std::string& style) const {
    const auto& cell = nth_child(styles_.at("cellXfs"), style);
    const auto& fill = nth_child(styles_.at("fills"), cell.get("fillId"));
    Format format;
    if (!is_off(fill.at("patternFill").get("patternType")) || fill.has("gradientFill"))
      add_properties(format, fill, "fill");
    if (fill.at("patternFill").get("patternType") == "solid")
      format.erase("fill/patternFill/bgColor@rgb");
    for (const auto& side : nth_child(styles_.at("borders"), cell.get("borderId")).children) {
      if (!is_off(side.get("style")))
        add_properties(format, side, "border/" + std::string{side.name()});
    }
    return format;
  }

  /// One element may stand for a range of columns, and programs cut the ranges otherwise.
  void spell_out_columns(XmlNode& columns) const {
    constexpr std::size_t kColumns = 16'384;
    std::map<std::size_t, XmlNode> single;
    for (auto& range : columns.children) {
      const auto first = number_in(range.get("min"), 1);
      const auto last = std::min(number_in(range.get("max"), 0), kColumns);
      set_properties(range, fill_and_border(range.get("style")));
      for (const auto* name : {"min", "max", "style"}) range.unset(name);
      // The last range only restates the default.
      if (last >= 256 && last - first > 100 && is_off(normal_value(range.get("hidden")))) continue;
      for (auto column = first; column <= last; ++column) single[column] = range;
    }
    columns.children.clear();
    for (auto& [number, column] : single)
      columns.children.emplace_back(std::move(column)).set(kPlace, std::to_string(number));
  }

  void apply_to_row(XmlNode& row) const {
    row.set(kPlace, row.get("r"));
    if (is_off(normal_value(row.get("customHeight")))) row.unset("ht");
    if (!is_off(normal_value(row.get("customFormat"))))
      set_properties(row, fill_and_border(row.get("s")));
    for (const auto* name : {"r", "s", "spans", "customFormat", "customHeight"}) row.unset(name);
  }

  Format apply_to_cell(XmlNode& cell) {
    const auto address = address_of_cell(cell.get("r"));
    const auto& style = nth_child(styles_.at("cellXfs"), cell.get("s"));
    auto layout = fill_and_border(cell.get("s"));
    if (cell.get("t") == "s" && cell.has("v")) {
      cell.children.push_back(nth_child(strings_, cell.at("v").inner_text()));
      cell.remove("v");
    }
    for (auto& child : cell.children) {
      if (child.name() == "f") apply_to_formula(child, address);
    }
    if (cell.inner_text().empty()) cell.children.clear();
    if (covered_.contains(address) && cell.children.empty()) layout.clear();
    Format font;
    if (!cell.children.empty()) {
      font["font/sz@val"] = "11";
      add_properties(font, nth_child(styles_.at("fonts"), style.get("fontId")), "font");
      add_properties(layout, style.at("alignment"), "alignment");
      if (layout["alignment@vertical"] == "bottom") layout.erase("alignment@vertical");
      add_properties(layout, style.at("protection"), "protection");
    }
    if (cell.has("v")) layout.insert(font.begin(), font.end());
    cell.attributes = {{std::string{kPlace}, cell.get("r")}};
    set_properties(cell, layout);
    if (cell.children.empty() && layout.empty()) cell = {};
    return font;
  }

  Theme theme_;
  XmlNode styles_;
  XmlNode strings_;
  std::set<CellAddress> covered_;  ///< By a merged cell that begins elsewhere.
  std::map<std::string, std::string> shared_formulas_;
};

}  // namespace

std::unique_ptr<Styles> sheet_styles(const Package& package) {
  return std::make_unique<SheetStyles>(package);
}

}  // namespace sitekeep::content
