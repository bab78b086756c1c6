#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "common/content/outline/outline.hpp"

namespace sitekeep::content {

/// A spot for each rule of a style sheet, without comments and needless white space. The addresses
/// in a rule follow it as spots of their own.
[[nodiscard]] std::vector<Spot> style_spots(std::string_view css);

/// Which rules of a style sheet name a tag, a class, an id or an attribute.
class StyleRules {
 public:
  /// Takes the rules among the spots.
  explicit StyleRules(const std::vector<Spot>& spots);

  /// For a line of Node::names: a digest of each declaration block whose selector has it. So two
  /// classes that look alike give the same, and one that does nothing gives none.
  [[nodiscard]] std::vector<std::size_t> effects_of(const std::string& name) const;

 private:
  std::unordered_multimap<std::string, std::size_t> effects_;
  /// What selectors such as [class*=icon] look for.
  std::vector<std::pair<std::string, std::size_t>> parts_of_names_;
};

}  // namespace sitekeep::content
