#pragma once

#include <stdexcept>

#include "common/base/progress.hpp"

namespace sitekeep::cli {

/// Thrown to unwind a command that a signal asked to stop.
struct Interrupted : std::runtime_error {
  explicit Interrupted(int number) : std::runtime_error{"interrupted"}, signal{number} {}
  int signal;
};

/// From now on, the first SIGINT or SIGTERM only asks the command to stop, so that it can tidy up.
/// A second one of the same kind ends the process at once.
void defer_interrupts();

/// Throws Interrupted once such a signal has come. Any thread may call.
void throw_if_interrupted();

/// Shows nothing, and stops the work as throw_if_interrupted does.
[[nodiscard]] Progress interruptible();

}  // namespace sitekeep::cli
