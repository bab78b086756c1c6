#include "common/content/ignore_rules.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "common/base/json.hpp"
#include "common/base/text.hpp"
#include "common/content/selector.hpp"

namespace sitekeep::content {

void check_rules(const IgnoreRules& rules) {
  try {
    static_cast<void>(Selectors{rules.selectors});
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument{fmt::format("--ignore-selector {}", error.what())};
  }
  static_cast<void>(IgnorePatterns{rules.patterns});
}

IgnoreRules rules_in_settings(std::string_view settings_json) {
  const auto json = Json::parse(settings_json);
  IgnoreRules rules;
  get_if_set(json, "ignore-selector", rules.selectors);
  get_if_set(json, "ignore-pattern", rules.patterns);
  return rules;
}

std::string settings_with_rules(std::string_view settings_json, const IgnoreRules& rules) {
  auto json = Json::parse(settings_json);
  put_if_set(json, "ignore-selector", rules.selectors);
  put_if_set(json, "ignore-pattern", rules.patterns);
  return dump_json(json);
}

IgnorePatterns::IgnorePatterns(const std::vector<std::string>& patterns) {
  for (const auto& pattern : patterns) {
    if (pattern.empty()) throw std::invalid_argument{"--ignore-pattern is empty"};
    if (const RE2 typed{pattern, RE2::Quiet}; !typed.ok()) {
      throw std::invalid_argument{
          fmt::format("--ignore-pattern '{}' is not a valid RE2 regular expression: {}", pattern,
                      typed.error())};
    }
    // The text is in NFC, and macOS may hand over Hangul that is not.
    patterns_.push_back(std::make_shared<const RE2>("(?m)" + to_nfc(pattern), RE2::Quiet));
  }
}

void IgnorePatterns::erase_from(std::string& text) const {
  for (const auto& pattern : patterns_) RE2::GlobalReplace(&text, *pattern, "");
}

}  // namespace sitekeep::content
