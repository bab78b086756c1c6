#pragma once

#include <bitset>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::content {

/// An element, as selectors see it.
struct Element {
  std::string_view name;  ///< In lower case.
  /// The decoded value of an attribute, whose name is given in lower case.
  std::function<std::optional<std::string>(const char* name)> attribute;
  std::size_t position = 0;  ///< Among its parent's elements, from 1.
  bool last = false;
};

/// A set of CSS selectors, matched during one walk down a tree, so that the time is linear in the
/// tree. docs/changes.md lists the syntax.
class Selectors {
 public:
  /// A bit for each compound selector: whether the selector matches up to and including it.
  using Progress = std::bitset<256>;

  /// The progress of the elements around the one at hand.
  struct Surroundings {
    Progress ancestors;
    Progress parent;
    Progress earlier_siblings;
    Progress previous_sibling;
  };

  struct Condition {
    enum class Kind { name, attribute, position, last, negation };

    Kind kind = Kind::name;
    std::string name;
    char comparison = '\0';  ///< What precedes "=", "=" itself, or NUL for mere presence.
    std::string value;
    std::size_t position = 0;
    std::vector<Condition> negated;
  };

  struct Compound {
    char combinator = '\0';  ///< One of " >+~", or NUL at the start of a selector.
    std::vector<Condition> conditions;
  };

  /// Throws std::invalid_argument, with a message that says what stands where.
  explicit Selectors(const std::vector<std::string>& lists);

  [[nodiscard]] Progress match(const Element& element, const Surroundings& around) const;
  [[nodiscard]] bool selects(const Progress& progress) const { return (progress & ends_).any(); }

 private:
  std::vector<Compound> compounds_;
  Progress ends_;
};

}  // namespace sitekeep::content
