#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>

namespace sitekeep {

/// How long work tells how far it is, and how it is stopped: each call may throw whatever the
/// watcher throws. Copies share one count. Any thread may call. By default nobody watches.
class Progress {
 public:
  struct Status {
    std::string step;
    std::uint64_t done = 0;   ///< In bytes.
    std::uint64_t total = 0;  ///< Zero if unknown; otherwise never below `done`.
  };
  /// Called often, but never from two threads at once.
  using Watcher = std::function<void(const Status&)>;

  Progress() = default;
  explicit Progress(Watcher watcher);

  void begin(std::string step, std::uint64_t total = 0) const;
  /// Without `bytes`, it only lets the watcher stop the work.
  void advance(std::uint64_t bytes = 0) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace sitekeep
