#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "common/content/documents/office/xml_tree.hpp"

namespace sitekeep::content {

/// Properties by their keys, as in Traits.
using Format = std::map<std::string, std::string, std::less<>>;

/// Applies one kind of document's styles to the elements of one part.
class Styles {
 public:
  virtual ~Styles() = default;

  /// Is called for each element, parents first. It replaces the element's references to styles by
  /// attributes, and may set the attribute kPlace. Returns the format of the text in the element,
  /// or nothing if that is `outer`.
  virtual std::optional<Format> apply(XmlNode& element, const Format& outer) = 0;
};

/// Gives an element and all below it a place of their own, such as a cell's.
inline constexpr std::string_view kPlace = "place!";

/// Styles may inherit in a circle.
inline constexpr int kLongestStyleChain = 20;

/// Adds the attributes in and below `node` to `format`, with keys that begin with `key`.
void add_properties(Format& format, const XmlNode& node, const std::string& key);

/// Makes attributes of those properties that are not off.
void set_properties(XmlNode& element, const Format& format);

/// In one spelling: "true" is "1", "1.50" is "1.5", and "#FF0000" is "ff0000".
[[nodiscard]] std::string normal_value(std::string_view value);

/// Whether a normal value says the same as none at all would, for most properties.
[[nodiscard]] bool is_off(std::string_view value);

}  // namespace sitekeep::content
