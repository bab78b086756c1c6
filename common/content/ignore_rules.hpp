#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace sitekeep::content {

/// The parts of pages that a comparison leaves out. What is stored is never affected.
struct IgnoreRules {
  std::vector<std::string> selectors;
  std::vector<std::string> patterns;

  [[nodiscard]] bool empty() const { return selectors.empty() && patterns.empty(); }
};

/// Throws std::invalid_argument, naming the option and the flaw.
void check_rules(const IgnoreRules& rules);

/// The rules in a capture's settings.
[[nodiscard]] IgnoreRules rules_in_settings(std::string_view settings_json);
/// A capture's settings with these rules.
[[nodiscard]] std::string settings_with_rules(std::string_view settings_json,
                                              const IgnoreRules& rules);

/// Compiled patterns. Any thread may use them.
class IgnorePatterns {
 public:
  /// Throws std::invalid_argument.
  explicit IgnorePatterns(const std::vector<std::string>& patterns);

  /// Removes every match. "^" and "$" match at each line.
  void erase_from(std::string& text) const;

 private:
  std::vector<std::shared_ptr<const re2::RE2>> patterns_;
};

}  // namespace sitekeep::content
