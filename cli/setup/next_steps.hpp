#pragma once

#include <string>
#include <vector>

#include "cli/setup/recipe.hpp"

namespace sitekeep::cli {

struct NextStep {
  std::string purpose;
  std::vector<std::string> commands;  ///< For any POSIX shell, in any folder.
};

/// What leads from a written recipe to a site that is captured every night: by the packaged systemd
/// timer if the file lies in /etc/sitekeep, and otherwise by cron.
[[nodiscard]] std::vector<NextStep> next_steps(const Recipe& recipe);

}  // namespace sitekeep::cli
