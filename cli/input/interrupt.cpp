#include "cli/input/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace sitekeep::cli {
namespace {

std::atomic<int> deferred_signal{0};  // A signal handler can reach nothing but a global.

void note_deferred_signal(int number) { deferred_signal = number; }

}  // namespace

void defer_interrupts() {
  struct sigaction action{};
  action.sa_handler = note_deferred_signal;
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

void throw_if_interrupted() {
  if (deferred_signal != 0) throw Interrupted{deferred_signal};
}

Progress interruptible() {
  return Progress{[](const auto&) { throw_if_interrupted(); }};
}

}  // namespace sitekeep::cli
