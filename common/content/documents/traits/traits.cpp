#include "common/content/documents/traits/traits.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "common/base/digest.hpp"
#include "common/content/documents/compare/lasting_markup.hpp"
#include "common/content/documents/compare/parts.hpp"
#include "common/content/documents/is_among.hpp"
#include "common/content/documents/traits/open_document_styles.hpp"
#include "common/content/documents/traits/sheet_styles.hpp"
#include "common/content/documents/traits/slide_styles.hpp"
#include "common/content/documents/traits/word_styles.hpp"

namespace sitekeep::content {
namespace {

/// Adds the traits of one XML part.
class TraitWalker {
 public:
  TraitWalker(const Package& package, const std::string& member, Styles* styles, Traits& traits)
      : package_{package},
        relations_{package.relations(member)},
        styles_{styles},
        traits_{traits} {}

  /// `label` tells the part's places from those of other parts.
  void walk_part(XmlNode& root, const std::string& label) {
    is_open_document_ = root.name().starts_with("document-");
    cursor_ = {.label = label};
    walk(root, "", {}, false);
  }

  /// The words of a part, which stand for it whatever name it has in the ZIP.
  static std::string letters_of(const XmlNode& node) {
    if (is_among(node.name(), {"Fallback", "fld"})) return {};
    auto letters = node.name() == "t" ? node.inner_text() : "";
    std::erase(letters, ' ');
    for (const auto& child : node.children) letters += letters_of(child);
    return letters;
  }

 private:
  struct Cursor {
    std::string label;
    std::size_t letters = 0;
    std::map<std::string, int, std::less<>> elements;  ///< Counts since the last letter, by name.
    Format format;                                     ///< Of the last letter.
  };

  void add(const std::string& key, std::string place, const std::string& value) {
    auto& values = traits_[key];
    while (values.try_emplace(place, value).first->second != value) place += '+';
  }

  [[nodiscard]] std::string here() const {
    return fmt::format("{} {}", cursor_.label, cursor_.letters);
  }

  void walk(XmlNode& element, std::string_view parent, const Format& outer, bool shows_text) {
    if (element.name() == "Fallback") return;  // It repeats its sibling for old programs.
    const auto own = styles_ != nullptr ? styles_->apply(element, outer) : std::nullopt;
    const auto name = element.name();
    if (name.empty()) return;
    std::optional<Cursor> outside;
    if (auto label = element.get(kPlace); !label.empty()) {
      outside = std::exchange(cursor_, {.label = fmt::format("{} {}", here(), label)});
    }
    const auto key = fmt::format("{}/{}", parent, name);
    const auto place = fmt::format("{} {}", here(), cursor_.elements[key]++);
    add(key, place, "1");
    for (const auto& [attribute, value] : element.attributes)
      add_attribute(key, attribute, place, value);
    shows_text |= is_open_document_ ? is_among(name, {"p", "h"}) : is_among(name, {"t", "delText"});
    std::string as_parent{name == "span" ? parent : name};
    if (name == "solidFill") as_parent = fmt::format("{}.{}", parent, name);  // What is filled?
    for (auto& child : element.children) {
      if (!child.tag.empty()) {
        walk(child, as_parent, own ? *own : outer, shows_text);
      } else if (shows_text) {
        add_letters(child.text, own ? *own : outer);
      } else {
        add(key + '#', place, normal_value(child.text));
        if (name == "instrText") add_field_link(child.text);
      }
    }
    if (outside) cursor_ = *std::move(outside);
  }

  void add_attribute(const std::string& element, const std::string& name, const std::string& place,
                     const std::string& written) {
    if (name == kPlace || name.starts_with("xmlns")) return;
    const auto relation = relations_.find(written);
    if (name.find(':') != std::string::npos && relation != relations_.end()) {
      add_reference(relation->second, place);
    } else if (name == "xlink:href" && package_.has(member_name(written))) {
      add_reference({"image", member_name(written)}, place);
    } else {
      const auto value = normal_value(written);
      add(fmt::format("{}@{}{}", element, without_prefix(name), is_off(value) ? "=off" : ""), place,
          value);
    }
  }

  void add_reference(const Package::Relation& relation, const std::string& place) {
    if (relation.is_external) {
      add(relation.type == "attachedTemplate" ? "template" : "link", here(), relation.target);
      return;
    }
    auto& digest = digests_[relation.target];
    const bool is_xml = relation.target.ends_with(".xml");
    if (digest.empty()) {
      digest = sha256_hex(is_xml ? letters_of(tree_of(package_, relation.target))
                                 : package_.read(relation.target));
    }
    add("reference to " + relation.type, is_xml ? place : here(), digest);
  }

  void add_field_link(const std::string& instruction) {
    static const RE2 kLink{R"re(HYPERLINK +"([^"]*)")re"};
    if (std::string address; RE2::PartialMatch(instruction, kLink, &address))
      add("link", here(), address);
  }

  /// A property is noted where it begins and ends, so that it does not matter how runs are split.
  void add_letters(std::string_view text, const Format& format) {
    const auto count = std::ranges::count_if(text, [](unsigned char c) { return c > ' '; });
    if (count == 0) return;
    Format shown;
    for (const auto& [key, value] : format) {
      if (!is_off(value)) shown.emplace(key, value);
    }
    for (const auto& key : differing_parts(cursor_.format, shown))
      add('~' + key, here(), shown.contains(key) ? shown.at(key) : "off");
    cursor_.format = std::move(shown);
    cursor_.letters += static_cast<std::size_t>(count);
    cursor_.elements.clear();
  }

  const Package& package_;
  std::map<std::string, Package::Relation, std::less<>> relations_;
  std::map<std::string, std::string> digests_;  ///< By member.
  Styles* styles_;
  Traits& traits_;
  Cursor cursor_;
  bool is_open_document_ = false;
};

/// Styles and shared strings count where they are used, and the rest only lists other parts.
bool counts_through_other_parts(const std::string& member) {
  static const RE2 kParts{
      R"(word/(styles\w*|numbering|fonttable)\.xml|xl/(styles|sharedstrings)\.xml|)"
      R"((xl|ppt)/theme/.*|ppt/(notesmasters|handoutmasters)/.*|ppt/tablestyles\.xml|)"
      R"(.*\.rels|\[content_types\]\.xml|meta-inf/manifest\.xml|manifest\.rdf|)"
      R"(objectreplacements/.*|.*/printersettings/.*)",
      RE2::Latin1};
  return is_save_time_member(member) || RE2::FullMatch(member, kParts);
}

/// Sheets and slides go by their order, and a layout counts only if a slide uses it.
std::map<std::string, std::string> labels_of_parts(const Package& package) {
  std::map<std::string, std::string> labels;
  for (const auto& member : package.names(R"(\C*)")) {
    if (!counts_through_other_parts(member) && !member.starts_with("ppt/slidelayouts/") &&
        !member.starts_with("ppt/slidemasters/"))
      labels[member];
  }
  for (int number = 0; const auto& page : package.sheets_or_slides()) {
    const auto label = labels[page] = fmt::format("page {}", ++number);
    for (const auto& drawing : package.related(page, "drawing"))
      labels[drawing] = label + " drawing";
    for (const auto& layout : package.related(page, "slideLayout")) {
      labels[layout] = "layout";
      for (const auto& master : package.related(layout, "slideMaster")) labels[master] = "layout";
    }
  }
  return labels;
}

}  // namespace

Traits traits_of(const Package& package) {
  Traits traits;
  const auto shared = package.has("xl/workbook.xml") ? sheet_styles(package) : word_styles(package);
  for (const auto& [member, label] : labels_of_parts(package)) {
    const auto bytes = package.read(member);
    const bool is_xml = member.ends_with(".xml") || member.ends_with(".vml");
    auto root = is_xml ? parse_xml_tree(bytes) : std::nullopt;
    if (!root) {
      const bool is_picture = RE2::PartialMatch(member, "(^|/)(media|pictures)/");
      traits[is_picture ? "picture" : "other file"][sha256_hex(bytes)] = "1";
      continue;
    }
    remove_save_time_markup(*root);
    std::unique_ptr<Styles> own;
    if (member.starts_with("ppt/")) own = slide_styles(package, member);
    if (root->name().starts_with("document-")) own = open_document_styles(package, member);
    const bool is_shared = member.starts_with("word/") || member.starts_with("xl/");
    auto name = label;
    if (name.empty()) {
      name = root->name().starts_with("document-")
                 ? member
                 : std::string{root->name()} +
                       sha256_hex(TraitWalker::letters_of(*root)).substr(0, 12);
    }
    TraitWalker{package, member, is_shared ? shared.get() : own.get(), traits}.walk_part(*root,
                                                                                         name);
  }
  return traits;
}

}  // namespace sitekeep::content
