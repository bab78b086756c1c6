#include "common/base/child_process.hpp"

#include <fcntl.h>
#include <sched.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <future>

#include "common/base/error.hpp"

namespace sitekeep {
namespace {

std::vector<char*> as_c_strings(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

/// What posix_spawn() does between forking and running the program.
struct SpawnSteps {
  SpawnSteps() {
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
  }
  ~SpawnSteps() {
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
  }
  SpawnSteps(const SpawnSteps&) = delete;
  SpawnSteps& operator=(const SpawnSteps&) = delete;

  void give_files(const ChildOptions& options) {
    const int count = static_cast<int>(options.files.size());
    for (int target = options.inherits_input ? 1 : 0; target < count; ++target) {
      const auto* file = options.files[static_cast<std::size_t>(target)];
      if (file == nullptr) {
        posix_spawn_file_actions_addopen(&actions, target, "/dev/null", O_RDWR, 0);
        continue;
      }
      // A copy above all the targets cannot be overwritten before its turn.
      const int copy = ::fcntl(file->descriptor(), F_DUPFD_CLOEXEC, count);
      if (copy < 0) throw_errno(options.program, "start");
      copies.emplace_back(copy);
      posix_spawn_file_actions_adddup2(&actions, copy, target);
    }
    if (!options.inherits_input) posix_spawn_file_actions_addclosefrom_np(&actions, count);
  }

  void set_surroundings(const ChildOptions& options) {
    if (!options.folder.empty())
      posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
    sigset_t interrupts{};
    sigemptyset(&interrupts);
    sigaddset(&interrupts, SIGINT);
    sigaddset(&interrupts, SIGTERM);
    posix_spawnattr_setsigmask(&attributes, &interrupts);
    const int flags = (options.blocks_interrupts ? POSIX_SPAWN_SETSIGMASK : 0) |
                      (options.own_session ? POSIX_SPAWN_SETSID : 0);
    posix_spawnattr_setflags(&attributes, static_cast<short>(flags));
  }

  posix_spawn_file_actions_t actions{};
  posix_spawnattr_t attributes{};
  std::vector<File> copies;
};

}  // namespace

ChildProcess::ChildProcess(std::vector<std::string> words, const ChildOptions& options) {
  SpawnSteps steps;
  steps.give_files(options);
  steps.set_surroundings(options);
  auto environment = options.environment.value_or(std::vector<std::string>{});
  const auto variables = as_c_strings(environment);
  const auto arguments = as_c_strings(words);
  const auto spawn = [&] {
    if (options.without_network) ::unshare(CLONE_NEWNET);
    return posix_spawn(&id_, options.program.c_str(), &steps.actions, &steps.attributes,
                       arguments.data(), options.environment ? variables.data() : environ);
  };
  // unshare() moves only the calling thread, so a thread of its own keeps us on the network.
  const int error = options.without_network ? std::async(std::launch::async, spawn).get() : spawn();
  errno = error;
  if (error != 0) throw_errno(options.program, "start");
}

ChildProcess::~ChildProcess() {
  signal(SIGKILL);
  wait();
}

void ChildProcess::signal(int number) const {
  if (!status_) ::kill(id_, number);
}

bool ChildProcess::has_ended() { return reap(WNOHANG); }

int ChildProcess::wait() {
  while (!reap(0)) {
  }
  return status_.value_or(0);
}

bool ChildProcess::reap(int flags) {
  if (status_) return true;
  int status = 0;
  const pid_t ended = ::waitpid(id_, &status, flags);
  if (ended > 0 || (ended < 0 && errno != EINTR)) status_ = status;
  return status_.has_value();
}

}  // namespace sitekeep
