#pragma once

#include <stdexcept>

#include "cli/command.hpp"

namespace sitekeep::cli {

/// Thrown to unwind a command that a signal asked to stop. The program exits with `exit`.
struct Interrupted : std::runtime_error {
  explicit Interrupted(Exit code) : std::runtime_error{"interrupted"}, exit{code} {}
  Exit exit;
};

/// From now on, the first SIGINT or SIGTERM only asks the command to stop, so that it can tidy up.
/// A second one of the same kind ends the process at once.
void defer_interrupts();

/// Throws Interrupted once such a signal has come. Any thread may call.
void throw_if_interrupted();

}  // namespace sitekeep::cli
