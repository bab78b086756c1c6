#pragma once

#include <vector>

#include "cli/options/option.hpp"
#include "common/content/ignore_rules.hpp"

namespace sitekeep::cli {

/// The options that `capture`, `diff` and `report` share. They point into `rules`.
[[nodiscard]] inline std::vector<Option> ignore_options(content::IgnoreRules& rules) {
  return {{"ignore-selector", "CSS", "Leave these elements out when comparing", &rules.selectors},
          {"ignore-pattern", "REGEX", "Leave this text out when comparing", &rules.patterns}};
}

}  // namespace sitekeep::cli
