#pragma once

#include <string>
#include <vector>

#include "cli/options/command.hpp"

// In all of these, a command must hold all the options that it takes.

namespace sitekeep::cli {

/// What `sitekeep --help` prints. Commands with the same task must stand together.
[[nodiscard]] std::string general_help(const std::vector<Command>& commands);

/// What `sitekeep COMMAND --help` prints: the first sentences of the main options, on one screen.
[[nodiscard]] std::string brief_help(const Command& command);

/// What `sitekeep COMMAND --help-all` prints, which is the reference for every flag.
[[nodiscard]] std::string full_help(const Command& command);

/// The same for every command.
[[nodiscard]] std::string all_help(const std::vector<Command>& commands);

}  // namespace sitekeep::cli
