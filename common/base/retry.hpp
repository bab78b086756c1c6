#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "common/base/progress.hpp"

namespace sitekeep {

/// A failed attempt that is worth repeating.
struct Setback {
  std::chrono::seconds asked_wait{0};  ///< By the other side, as with Retry-After.
};

/// How often to try, and how long to wait in between.
struct RetryPolicy {
  int attempts = 5;
  std::chrono::milliseconds delay{1000};  ///< Scales every wait.
  std::chrono::seconds longest_asked_wait{60};

  /// The wait after so many failures: 1, 2, 4… up to 32 times `delay` and at random up to a quarter
  /// more, or what was asked for if that is longer. Nothing if it is time to give up.
  [[nodiscard]] std::optional<std::chrono::milliseconds> wait_after(int failures,
                                                                    Setback setback = {}) const;
};

using Sleeper = std::function<void(std::chrono::milliseconds)>;

/// Sleeps in short steps, so that the watcher of `progress` can stop it.
[[nodiscard]] Sleeper sleeper(Progress progress = {});

/// Calls `attempt` until it returns nothing, and then returns true; or until the policy gives up.
/// `failures` are those of earlier runs.
bool retry(const RetryPolicy& policy, const Sleeper& sleep,
           const std::function<std::optional<Setback>()>& attempt, int failures = 0);

}  // namespace sitekeep
