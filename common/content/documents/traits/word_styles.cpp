#include "common/content/documents/traits/word_styles.hpp"

#include <utility>

#include "common/content/documents/is_among.hpp"

namespace sitekeep::content {
namespace {

class WordStyles : public Styles {
 public:
  explicit WordStyles(const Package& package)
      : styles_{tree_of(package, "word/styles.xml")},
        numbering_{tree_of(package, "word/numbering.xml")} {
    for (const auto& style : styles_.children) {
      by_id_[style.get("styleId")] = &style;
      if (normal_value(style.get("default")) == "1")
        defaults_[style.get("type")] = style.get("styleId");
    }
    for (const auto& list : numbering_.children)
      lists_[std::string{list.name()} + list.get("numId") + list.get("abstractNumId")] = &list;
  }

  std::optional<Format> apply(XmlNode& element, const Format& outer) override {
    if (is_among(element.name(), {"document", "footnotes", "endnotes", "hdr", "ftr"}))
      order_.clear();
    if (element.tag == "w:sectPr" && !element.has("pgSz"))
      element.children.push_back({.tag = "w:pgSz", .attributes = {{"w", "12240"}, {"h", "15840"}}});
    if (element.tag == "w:cols" && element.get("num") == "1") element.unset("num");
    if (element.tag == "w:p") return apply_to_paragraph(element);
    if (element.tag == "w:r") {
      auto format = outer;
      add_style(format, element.at("rPr/rStyle").get("val"), "rPr");
      add_properties(format, element.at("rPr"), "rPr");
      format.erase("rPr/rStyle@val");
      if (format["rPr/color@val"] == "000000") format.erase("rPr/color@val");
      if (element.has("drawing")) element.set("hidden", format["rPr/vanish@val"]);
      element.remove("rPr");
      return format;
    }
    if (element.tag == "w:tblStyle") {
      Format format;
      add_style(format, element.get("val"), "");
      element.unset("val");
      set_properties(element, format);
    }
    if (element.tag == "w:checkBox") {
      const auto& state = element.at(element.has("checked") ? "checked" : "default");
      const bool is_checked = !state.tag.empty() && normal_value(state.get("val")) != "0";
      element.set("checked", is_checked ? "1" : "0");
    }
    // Word's separators are no notes, and each program numbers its notes from another start.
    if (is_among(element.tag, {"w:footnote", "w:endnote"}) && !is_off(element.get("type")))
      element = {};
    return std::nullopt;
  }

 private:
  /// Adds the properties that a style has or inherits below `path`.
  void add_style(Format& format, const std::string& id, const std::string& path, int depth = 0) {
    const auto style = by_id_.find(id);
    if (id.empty() || style == by_id_.end() || depth > kLongestStyleChain) return;
    add_style(format, style->second->at("basedOn").get("val"), path, depth + 1);
    add_properties(format, style->second->at(path), path);
  }

  Format apply_to_paragraph(XmlNode& paragraph) {
    auto style = paragraph.at("pPr/pStyle").get("val");
    if (!by_id_.contains(style) || style.empty()) style = defaults_["paragraph"];
    auto direct = paragraph.at("pPr");
    const auto section = direct.at("sectPr");
    const auto mark = direct.at("rPr");
    for (const auto* child : {"sectPr", "rPr", "pStyle"}) direct.remove(child);
    paragraph.remove("pPr");
    if (!section.tag.empty()) paragraph.children.push_back(section);
    for (const auto* change : {"ins", "del", "vanish"}) {
      if (mark.has(change)) paragraph.set(std::string{"mark-"} + change, "1");
    }

    Format layout;
    add_properties(layout, styles_.at("docDefaults/pPrDefault/pPr"), "pPr");
    add_style(layout, style, "pPr");
    add_properties(layout, direct, "pPr");
    add_list_level(layout);
    if (is_among(layout["pPr/jc@val"], {"left", "start"})) layout.erase("pPr/jc@val");
    set_properties(paragraph, layout);

    Format format{{"rPr/sz@val", styles_.has("docDefaults") ? "20" : "22"}};
    add_properties(format, styles_.at("docDefaults/rPrDefault/rPr"), "rPr");
    add_style(format, style, "rPr");
    return format;
  }

  /// Lists are told apart by the order in which they are first used.
  void add_list_level(Format& layout) {
    const auto id = std::exchange(layout["pPr/numPr/numId@val"], {});
    const auto depth = number_in(layout["pPr/numPr/ilvl@val"], 0);
    if (!lists_.contains("num" + id)) return;
    const auto& list = *lists_.at("num" + id);
    const auto abstract = "abstractNum" + list.at("abstractNumId").get("val");
    Format level;
    for (const auto* holder : {lists_.contains(abstract) ? lists_.at(abstract) : &list, &list}) {
      for (const auto& each : holder->children) {
        if (number_in(each.get("ilvl"), std::string::npos) != depth) continue;
        add_properties(level, each.has("lvl") ? each.at("lvl") : each, "list");
        if (each.has("startOverride"))
          level["list/start@val"] = each.at("startOverride").get("val");
      }
    }
    if (is_off(level["list/lvlText@val"])) return;
    if (level["list/numFmt@val"] == "bullet") {
      level.erase("list/start@val");
    } else {
      level["list@order"] = std::to_string(order_.emplace(id, order_.size() + 1).first->second);
    }
    layout.merge(level);
  }

  XmlNode styles_;
  XmlNode numbering_;
  std::map<std::string, const XmlNode*> by_id_;
  std::map<std::string, std::string> defaults_;  ///< A style's id by its type.
  std::map<std::string, const XmlNode*> lists_;  ///< By element and id, as "num3".
  std::map<std::string, std::size_t> order_;
};

}  // namespace

std::unique_ptr<Styles> word_styles(const Package& package) {
  return std::make_unique<WordStyles>(package);
}

}  // namespace sitekeep::content
