#include "common/content/documents/traits/open_document_styles.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "common/content/documents/is_among.hpp"

namespace sitekeep::content {
namespace {

bool is_style_reference(std::string_view attribute) {
  return attribute.ends_with("style-name") || attribute.ends_with("page-layout-name");
}

/// The prompts on a master slide, and settings that describe the machine that saved the file.
bool is_never_shown(const XmlNode& element) {
  return is_among(element.get("class"), {"title", "outline", "subtitle"}) ||
         element.name() == "notes" ||
         (element.name().starts_with("config-item") &&
          (element.get("name").ends_with("TableURL") ||
           is_among(element.get("name"), {"PrinterSetup", "PrinterName", "ScriptConfiguration"})));
}

/// Rows, columns and cells come in runs, which are cut otherwise at each save. This writes them one
/// by one, each with its place, and gives a cell without a style that of its column.
class TableSpeller {
 public:
  void spell_out(XmlNode& parent) {
    std::vector<XmlNode> single;
    std::size_t cells = 0;
    for (auto& child : parent.children) {
      if (child.name().ends_with("table-cell")) {
        spell_out_run(child, "number-columns-repeated", cells, single);
      } else if (child.name() == "table-column") {
        const auto style = child.get("default-cell-style-name");
        child.unset("default-cell-style-name");
        spell_out_run(child, "number-columns-repeated", columns_, single);
        column_styles_.resize(std::min(columns_, kMostColumns), style);
      } else if (child.name() == "table-row") {
        spell_out(child);
        spell_out_run(child, "number-rows-repeated", rows_, single);
      } else {
        if (child.name().starts_with("table-")) spell_out(child);  // A group of rows or columns.
        single.push_back(std::move(child));
      }
    }
    parent.children = std::move(single);
  }

 private:
  static constexpr std::size_t kMostColumns = 16'384;
  static constexpr std::size_t kLongRun = 64;

  /// A sheet ends in a million empty rows, so a long run is not written to its end.
  void spell_out_run(XmlNode& run, std::string_view counter, std::size_t& next,
                     std::vector<XmlNode>& single) const {
    const auto count = number_in(run.get(counter), 1);
    const auto first = std::exchange(next, next + count);
    const bool is_cut = count > kLongRun;
    if (!is_cut || (run.inner_text().empty() && is_off(run.get("visibility")))) run.unset(counter);
    for (auto at = first; at < (is_cut ? std::max(first + 1, kLongRun) : next); ++at) {
      auto& copy = single.emplace_back(run);
      copy.set(kPlace, fmt::format("{} {}", run.name(), at));
      if (run.name() == "table-cell" && run.get("style-name").empty() && at < column_styles_.size())
        copy.set("style-name", column_styles_[at]);
    }
  }

  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<std::string> column_styles_;
};

class OpenDocumentStyles : public Styles {
 public:
  OpenDocumentStyles(const Package& package, const std::string& member)
      : common_{
            tree_of(package, member.substr(0, member.rfind('/') + 1) + "styles.xml").at("styles")} {
    index(common_);
  }

  std::optional<Format> apply(XmlNode& element, const Format& outer) override {
    const auto name = element.name();
    if (name.starts_with("document-")) take_styles_from(element);
    if (element.tag == "table:table") TableSpeller{}.spell_out(element);
    if (name == "master-page" || name == "gradient" || name == "config-item")
      element.set(kPlace, element.get("name"));
    if (name == "master-page" || name == "config-item-set")
      std::erase_if(element.children, is_never_shown);
    if (is_among(name, {"page-number", "sheet-name"})) element.children.clear();
    Format all;
    for (const auto& [attribute, value] : element.attributes) {
      if (is_style_reference(attribute)) add_style(all, value, !is_among(name, {"span", "a"}));
    }
    if (std::erase_if(element.attributes,
                      [](const auto& each) { return is_style_reference(each.first); }) == 0)
      return std::nullopt;
    if (all["table-row-properties@use-optimal-row-height"] == "1")
      all.erase("table-row-properties@row-height");
    auto format = outer;
    Format layout;
    const bool is_empty_cell = name.ends_with("table-cell") && element.children.empty();
    for (const auto& [key, value] : all) {
      if (key.starts_with("text-properties")) {
        format[key] = value;
      } else if (!is_empty_cell || RE2::PartialMatch(key, "@(background|border|diagonal)")) {
        layout[key] = value;
      }
    }
    set_properties(element, layout);
    return format;
  }

 private:
  void index(const XmlNode& styles) {
    for (const auto& style : styles.children) {
      const bool is_default = style.name() == "default-style";
      by_name_[is_default ? "default of " + style.get("family") : style.get("name")] = &style;
    }
  }

  /// A style that nothing uses does not count.
  void take_styles_from(XmlNode& root) {
    automatic_ = root.at("automatic-styles");
    index(automatic_);
    root.remove("automatic-styles");
    root.remove("font-face-decls");
    for (auto& child : root.children) {
      if (child.name() != "styles") continue;
      std::erase_if(child.children, [](const XmlNode& style) {
        return style.name().ends_with("style") && style.name() != "outline-style";
      });
    }
  }

  void add_style(Format& format, const std::string& name, bool with_defaults, int depth = 0) const {
    if (name.empty() || !by_name_.contains(name) || depth > kLongestStyleChain) return;
    const auto& style = *by_name_.at(name);
    if (style.tag.starts_with("number:")) {  // The text shows all but its colour.
      format["number@color"] = normal_value(style.at("text-properties").get("color"));
      return;
    }
    auto parent = style.get("parent-style-name");
    if (parent.empty() && with_defaults && style.name() == "style")
      parent = "default of " + style.get("family");
    add_style(format, parent, with_defaults, depth + 1);
    if (!style.get("data-style-name").empty())
      add_style(format, style.get("data-style-name"), false, kLongestStyleChain);
    if (!style.get("master-page-name").empty())
      format["master-page"] = style.get("master-page-name");
    for (int conditions = 0; const auto& child : style.children) {
      const auto key = child.name() == "map" ? std::to_string(++conditions) : child.get("level");
      add_properties(format, child, std::string{child.name()} + key);
    }
  }

  XmlNode common_;
  XmlNode automatic_;
  std::map<std::string, const XmlNode*> by_name_;
};

}  // namespace

std::unique_ptr<Styles> open_document_styles(const Package& package, const std::string& member) {
  return std::make_unique<OpenDocumentStyles>(package, member);
}

}  // namespace sitekeep::content
