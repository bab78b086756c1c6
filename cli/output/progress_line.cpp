#include "cli/output/progress_line.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <utility>

#include "cli/input/interrupt.hpp"
#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

/// A closed standard error must not end a capture.
void write_to_stderr(const std::string& text) {
  static_cast<void>(std::fputs(text.c_str(), stderr));
}

}  // namespace

ProgressLine::ProgressLine(bool wanted) : enabled_{wanted && ::isatty(STDERR_FILENO) == 1} {}

Progress ProgressLine::watch() {
  return Progress{[this](const auto& status) {
    throw_if_interrupted();
    show(status);
  }};
}

void ProgressLine::show(const Progress::Status& status) {
  if (!enabled_ || std::chrono::steady_clock::now() < due_) return;
  due_ = std::chrono::steady_clock::now() + std::chrono::milliseconds{100};
  auto text = status.step;
  if (status.total > 0) {
    text += ": " + std::to_string(status.done * 100 / (status.total + 1)) + "%";
  } else if (status.done > 0) {
    text += ": " + format_size(status.done);
  }
  winsize window{};
  ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
  write_to_stderr("\r" + text.substr(0, window.ws_col > 1 ? window.ws_col - 1U : 79U) + "\x1B[K");
  shown_ = true;
}

void ProgressLine::clear() {
  if (std::exchange(shown_, false)) write_to_stderr("\r\x1B[K");
}

void ProgressLine::note(std::string_view line) {
  clear();
  write_to_stderr(printable(line) + "\n");
}

}  // namespace sitekeep::cli
