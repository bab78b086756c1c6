#include "common/base/retry.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <thread>

namespace sitekeep {

std::optional<std::chrono::milliseconds> RetryPolicy::wait_after(int failures,
                                                                 Setback setback) const {
  if (failures >= attempts || setback.asked_wait > longest_asked_wait) return std::nullopt;
  std::random_device random;
  const double factor =
      std::ldexp(std::uniform_real_distribution{1.0, 1.25}(random), std::clamp(failures - 1, 0, 5));
  return std::max<std::chrono::milliseconds>(
      std::chrono::duration_cast<std::chrono::milliseconds>(delay * factor), setback.asked_wait);
}

Sleeper sleeper(Progress progress) {
  return [progress = std::move(progress)](std::chrono::milliseconds time) {
    using Clock = std::chrono::steady_clock;
    for (const auto end = Clock::now() + time; Clock::now() < end;) {
      progress.advance();
      std::this_thread::sleep_until(std::min(end, Clock::now() + std::chrono::milliseconds{100}));
    }
  };
}

bool retry(const RetryPolicy& policy, const Sleeper& sleep,
           const std::function<std::optional<Setback>()>& attempt, int failures) {
  while (const auto setback = attempt()) {
    const auto wait = policy.wait_after(++failures, *setback);
    if (!wait) return false;
    sleep(*wait);
  }
  return true;
}

}  // namespace sitekeep
