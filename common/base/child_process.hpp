#pragma once

#include <sys/types.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/base/file.hpp"

namespace sitekeep {

struct ChildOptions {
  std::filesystem::path program = "/proc/self/exe";
  /// The child's descriptors 0, 1, 2 and so on. A null pointer stands for /dev/null.
  std::vector<const File*> files;
  /// It gets our standard input and the descriptors that we inherited. Otherwise it has only
  /// `files`.
  bool inherits_input = false;
  std::optional<std::vector<std::string>> environment;  ///< Ours, if not set.
  std::filesystem::path folder;                         ///< Ours, if empty.
  /// Ctrl-C and systemd signal our children too. This one does not receive SIGINT or SIGTERM.
  bool blocks_interrupts = false;
  bool own_session = false;
  /// It gets a network namespace with no way out, if we have the privilege to make one.
  bool without_network = false;
};

/// A program that we have started. One that was not waited for is killed on destruction.
class ChildProcess {
 public:
  /// `words` begin with the program's name. Any thread may call. Throws StorageError.
  ChildProcess(std::vector<std::string> words, const ChildOptions& options);
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  [[nodiscard]] pid_t id() const { return id_; }
  /// Does nothing once the child is known to have ended.
  void signal(int number) const;
  [[nodiscard]] bool has_ended();
  /// Returns the status as waitpid() gives it.
  int wait();

 private:
  bool reap(int flags);

  pid_t id_ = -1;
  std::optional<int> status_;
};

}  // namespace sitekeep
