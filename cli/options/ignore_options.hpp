#pragma once

#include <vector>

#include "cli/options/option.hpp"
#include "common/content/ignore_rules.hpp"

namespace sitekeep::cli {

/// The options that `capture`, `diff` and `report` share. They point into `rules`.
[[nodiscard]] inline std::vector<Option> ignore_options(content::IgnoreRules& rules) {
  return {{"ignore-selector", "CSS",
           "Leave the page elements that match this CSS selector out of comparisons. They are "
           "still stored and searched, but a difference in them counts as cosmetic",
           &rules.selectors},
          {"ignore-pattern", "REGEX",
           "Leave the text that matches out of comparisons. It is still stored and searched, but a "
           "difference in it counts as cosmetic",
           &rules.patterns}};
}

}  // namespace sitekeep::cli
