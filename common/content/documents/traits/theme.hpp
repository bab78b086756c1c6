#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "common/content/documents/office/xml_tree.hpp"

namespace sitekeep::content {

/// The named colours of an xlsx or pptx file. Colours are written as "ff0000".
class Theme {
 public:
  /// Of the first theme in `package`. Throws as Package does.
  explicit Theme(const Package& package);

  /// For a name such as "accent1" or "tx1". An unknown name stands for itself.
  [[nodiscard]] std::string colour(const std::string& name) const;

  /// Rewrites each DrawingML colour in and below `node` as an srgbClr element.
  void resolve_colours(XmlNode& node) const;

 private:
  std::map<std::string, std::string> colours_;
};

/// The colour whose lightness is that of `colour` times `factor`, plus `offset`.
[[nodiscard]] std::string with_lightness(const std::string& colour, double factor, double offset);

/// Red, green and blue, each from 0 to 255. Nothing if `colour` is not six hexadecimal digits.
[[nodiscard]] std::optional<std::array<double, 3>> channels_of(std::string_view colour);

}  // namespace sitekeep::content
