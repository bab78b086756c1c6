#include "common/content/documents/traits/slide_styles.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/content/documents/is_among.hpp"
#include "common/content/documents/traits/theme.hpp"

namespace sitekeep::content {
namespace {

const XmlNode& placeholder_of(const XmlNode& shape) { return shape.at("nvSpPr/nvPr/ph"); }

/// The kind of the master's placeholder from which this one inherits.
std::string kind_of_placeholder(const XmlNode& placeholder) {
  auto type = placeholder.get("type");
  if (type == "ctrTitle") return "title";
  return is_among(type, {"title", "dt", "ftr", "sldNum"}) ? type : "body";
}

class SlideStyles : public Styles {
 public:
  SlideStyles(const Package& package, const std::string& member) : theme_{package} {
    for (const auto& layout : package.related(member, "slideLayout")) {
      if (!member.starts_with("ppt/slides/")) break;
      layout_ = tree_of(package, layout);
      for (const auto& master : package.related(layout, "slideMaster"))
        master_ = tree_of(package, master);
    }
    theme_.resolve_colours(layout_);
    theme_.resolve_colours(master_);
  }

  std::optional<Format> apply(XmlNode& element, const Format& outer) override {
    const auto name = element.name();
    if (name == "sld") apply_to_slide(element);
    if (name == "notes") {
      theme_.resolve_colours(element);
      is_notes_page_ = true;
    }
    if (name == "sldLayout" || name == "sldMaster") keep_what_slides_show(element);
    if (name == "sp" || name == "graphicFrame") inherit_from_placeholders(element);
    if (element.tag == "a:p") return apply_to_paragraph(element);
    if (name == "fld" && element.get("type") == "slidenum") element.remove("t");
    if (name != "r" && name != "fld" && name != "br") return std::nullopt;
    auto format = outer;
    auto properties = element.at("rPr");
    element.remove("rPr");
    if (properties.has("hlinkClick")) {  // The theme decides how a link looks.
      element.children.insert(element.children.begin(), properties.at("hlinkClick"));
      return std::nullopt;
    }
    add_properties(format, properties, "rPr");
    if (is_notes_page_) format.erase("rPr@sz");
    if (format["rPr/solidFill/srgbClr@val"] == "000000") format.erase("rPr/solidFill/srgbClr@val");
    return format;
  }

 private:
  void apply_to_slide(XmlNode& slide) const {
    theme_.resolve_colours(slide);
    std::string background;
    for (const auto* part : std::array<const XmlNode*, 3>{&master_, &layout_, &slide}) {
      if (part->has("cSld/bg")) {
        background = part->at("cSld/bg/bgRef/srgbClr").get("val") +
                     part->at("cSld/bg/bgPr/solidFill/srgbClr").get("val");
      }
    }
    if (background != "ffffff") slide.set("background", background);
    std::size_t shapes = 0;
    for (const auto* part : {&layout_, &master_}) {
      const auto& all = part->at("cSld/spTree").children;
      if (normal_value(slide.get("showMasterSp")) == "0") break;
      shapes += static_cast<std::size_t>(std::ranges::count_if(all, is_shown_on_slides));
      if (normal_value(part->get("showMasterSp")) == "0") break;
    }
    slide.set("shapes-behind", std::to_string(shapes));
  }

  static bool is_shown_on_slides(const XmlNode& shape) {
    return is_among(shape.name(),
                    {"sp", "pic", "grpSp", "cxnSp", "graphicFrame", "AlternateContent"}) &&
           placeholder_of(shape).tag.empty();
  }

  /// Its placeholders count through the slides that inherit from them.
  void keep_what_slides_show(XmlNode& layout) const {
    theme_.resolve_colours(layout);
    XmlNode shown{.tag = "p:spTree"};
    for (const auto& shape : layout.at("cSld/spTree").children) {
      if (is_shown_on_slides(shape))
        shown.children.emplace_back(shape).set(kPlace, sha256_hex(shape.at("txBody").inner_text()));
    }
    if (layout.has("cSld/bg")) shown.children.push_back(layout.at("cSld/bg"));
    layout = std::move(shown);
  }

  void inherit_from_placeholders(XmlNode& shape) {
    lists_.clear();
    const auto& own = placeholder_of(shape);
    XmlNode position;
    if (!own.tag.empty()) {
      const auto kind = kind_of_placeholder(own);
      if (kind == "title" || kind == "body")
        lists_.push_back(master_.at("txStyles/" + kind + "Style"));
      for (const auto* part : {&master_, &layout_}) {
        const XmlNode* best = nullptr;
        for (const auto& other : part->at("cSld/spTree").children) {
          const auto& theirs = placeholder_of(other);
          if (!theirs.tag.empty() && kind_of_placeholder(theirs) == kind &&
              (best == nullptr || theirs.get("idx") == own.get("idx")))
            best = &other;
        }
        if (best == nullptr) continue;
        lists_.push_back(best->at("txBody/lstStyle"));
        if (best->has("spPr/xfrm")) position = best->at("spPr/xfrm");
      }
    }
    lists_.push_back(shape.at("txBody/lstStyle"));
    for (auto& child : shape.children) {
      if (child.name() == "spPr" && !child.has("xfrm")) child.children.push_back(position);
      if (child.name() == "spPr" && is_notes_page_ && !own.tag.empty()) child.children.clear();
      if (child.name() == "txBody") child.remove("lstStyle");
    }
    if (shape.has("txBody/bodyPr/spAutoFit")) forget_fitted_size(shape);
  }

  /// The size of a box that fits its text depends on the fonts at hand. Its middle does not.
  static void forget_fitted_size(XmlNode& shape) {
    const bool fits_width = shape.at("txBody/bodyPr").get("wrap") == "none";
    const auto& box = shape.at("spPr/xfrm");
    const auto width = box.at("ext").get("cx");
    const auto middle = number_in(box.at("off").get("x"), 0) + number_in(width, 0) / 2;
    XmlNode fitted{.tag = "a:xfrm", .attributes = box.attributes, .children = {box.at("off")}};
    fitted.children.front().set("x", std::to_string(middle));
    if (!fits_width) fitted.children.push_back({.tag = "a:ext", .attributes = {{"cx", width}}});
    for (auto& child : shape.children) {
      if (child.name() != "spPr") continue;
      child.remove("xfrm");
      child.children.push_back(fitted);
    }
  }

  Format apply_to_paragraph(XmlNode& paragraph) const {
    const auto level = fmt::format("lvl{}pPr", number_in(paragraph.at("pPr").get("lvl"), 0) + 1);
    Format layout;
    Format format{{"rPr@sz", "1800"}};
    for (const auto& list : lists_) {
      auto inherited = list.at(level);
      add_properties(format, inherited.at("defRPr"), "rPr");
      inherited.remove("defRPr");
      add_properties(layout, inherited, "pPr");
    }
    add_properties(layout, paragraph.at("pPr"), "pPr");
    if (layout["pPr@algn"] == "l") layout.erase("pPr@algn");
    if (layout["pPr/lnSpc/spcPct@val"] == "100000") layout.erase("pPr/lnSpc/spcPct@val");
    paragraph.remove("pPr");
    paragraph.remove("endParaRPr");
    if (paragraph.has("r")) set_properties(paragraph, layout);
    return format;
  }

  Theme theme_;
  XmlNode layout_;
  XmlNode master_;
  bool is_notes_page_ = false;  ///< Its sizes come from a master, which LibreOffice replaces.
  std::vector<XmlNode> lists_;  ///< The list styles of the open shape. A later one prevails.
};

}  // namespace

std::unique_ptr<Styles> slide_styles(const Package& package, const std::string& member) {
  return std::make_unique<SlideStyles>(package, member);
}

}  // namespace sitekeep::content
