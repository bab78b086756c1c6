#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <string_view>

namespace sitekeep::cli {

/// One line on standard error that rewrites itself. Without a terminal, as under cron, it shows
/// nothing. Not thread-safe.
class ProgressLine {
 public:
  explicit ProgressLine(bool wanted);
  ~ProgressLine() { clear(); }
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;

  /// Calls `text`, which gives ASCII, only when the line is due.
  void update(const std::function<std::string()>& text);
  void clear();

  /// Prints a line that stays, with or without a terminal.
  void note(std::string_view line);

 private:
  bool enabled_;
  bool shown_ = false;
  std::chrono::steady_clock::time_point due_;
};

}  // namespace sitekeep::cli
