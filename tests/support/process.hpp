#pragma once

#include <sys/types.h>

#include <chrono>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/support/files.hpp"

namespace sitekeep::test {

/// Changes to our own environment. A variable without a value is removed.
using Environment = std::map<std::string, std::optional<std::string>>;

struct ProcessOptions {
  std::filesystem::path cwd;  ///< Empty for our own.
  Environment env;
  std::string input;  ///< All of standard input.
  /// wait() kills a process that takes longer, and throws, so that a hang fails its test.
  std::chrono::seconds timeout{300};
};

struct ProcessResult {
  int exit_code = 0;  ///< 128 + N after signal N, as in a shell.
  int signal = 0;     ///< The signal that ended it, or 0.
  std::string out;
  std::string err;
  /// Resident bytes. Linux counts what the starting process held when it forked, so start a
  /// measured program while the test itself holds little.
  std::uint64_t peak_memory = 0;
};

/// A child process in a process group of its own. The group is killed on destruction, even if
/// the child itself has ended. The child is also killed when the thread that started it ends.
class Process {
 public:
  /// argv[0] is a path or a name in PATH. If it cannot be run, the exit code is 127.
  explicit Process(const std::vector<std::string>& argv, const ProcessOptions& options = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  [[nodiscard]] pid_t pid() const { return pid_; }
  [[nodiscard]] bool running();
  /// Does nothing once the process has ended.
  void signal(int number);
  ProcessResult wait();

  /// What it has written so far.
  [[nodiscard]] std::string out() const;
  [[nodiscard]] std::string err() const;

 private:
  TempDir streams_;
  std::chrono::seconds timeout_;
  pid_t pid_ = -1;
  std::optional<ProcessResult> result_;
};

ProcessResult run_process(const std::vector<std::string>& argv, const ProcessOptions& options = {});

/// Looks in PATH, then in /usr/sbin and among the test tools in build/tools/bin.
[[nodiscard]] std::optional<std::filesystem::path> find_program(std::string_view name);

/// Adds the removal of every proxy variable that `options` does not set itself.
[[nodiscard]] ProcessOptions without_proxies(ProcessOptions options = {});

/// Adds what sets a program's clock with libfaketime: "@2020-06-15 12:00:00" starts it at that
/// local time, and "+365d" shifts it. Tests do not use the `faketime` command, which exits 1
/// whenever a killed process with the same id has left its semaphore in /dev/shm.
[[nodiscard]] ProcessOptions with_clock(const std::string& time, ProcessOptions options = {});

/// Starts the built program, without proxies.
[[nodiscard]] Process start_sitekeep(std::vector<std::string> arguments,
                                     ProcessOptions options = {});

/// Runs the built program to its end, without proxies.
ProcessResult sitekeep(std::vector<std::string> arguments, ProcessOptions options = {});

}  // namespace sitekeep::test
