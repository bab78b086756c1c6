#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/content/documents/office/package.hpp"

namespace sitekeep::content {

/// An element or a piece of text. Names are looked up without their prefixes.
struct XmlNode {
  std::string tag;   ///< With its prefix. Empty for text.
  std::string text;  ///< Empty for an element.
  std::vector<std::pair<std::string, std::string>> attributes;
  std::vector<XmlNode> children;

  [[nodiscard]] std::string_view name() const;
  /// An attribute's value, or an empty text.
  [[nodiscard]] std::string get(std::string_view attribute) const;
  void set(std::string_view attribute, std::string value);
  void unset(std::string_view attribute);
  /// The first descendant at a path such as "pPr/numPr", or an empty node.
  [[nodiscard]] const XmlNode& at(std::string_view path) const;
  [[nodiscard]] bool has(std::string_view path) const { return !at(path).tag.empty(); }
  /// Removes the children of that name.
  void remove(std::string_view child);
  /// All text in and below it.
  [[nodiscard]] std::string inner_text() const;
};

[[nodiscard]] std::string_view without_prefix(std::string_view name);

/// The root element, without white space that only indents. Nothing unless `bytes` are well-formed
/// and at most 200 elements deep, so that recursion over a tree is safe.
[[nodiscard]] std::optional<XmlNode> parse_xml_tree(std::string_view bytes);

/// An empty node if there is no such member. Throws as Package does.
[[nodiscard]] XmlNode tree_of(const Package& package, const std::string& member);

}  // namespace sitekeep::content
