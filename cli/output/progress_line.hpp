#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "common/base/progress.hpp"

namespace sitekeep::cli {

/// One line on standard error that rewrites itself. Without a terminal, as under cron, it shows
/// nothing. Not thread-safe.
class ProgressLine {
 public:
  explicit ProgressLine(bool wanted);
  ~ProgressLine() { clear(); }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  /// For one job: it is shown here, and stopped by a signal. It must not outlive the line.
  [[nodiscard]] Progress watch();
  void clear();

  /// Prints a line that stays, with or without a terminal.
  void note(std::string_view line);

 private:
  void show(const Progress::Status& status);

  bool enabled_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace sitekeep::cli
