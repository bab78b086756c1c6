#include "tests/support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace sitekeep::test {

namespace {

std::vector<std::string> changed_environment(const Environment& changes) {
  std::vector<std::string> lines;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string line{*entry};
    if (!changes.contains(line.substr(0, line.find('=')))) lines.push_back(line);
  }
  for (const auto& [name, value] : changes) {
    if (value) lines.push_back(name + "=" + *value);
  }
  return lines;
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const auto& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

bool open_as(int descriptor, const std::filesystem::path& path, int flags) {
  const int opened = open(path.c_str(), flags | O_CLOEXEC);
  return opened >= 0 && dup2(opened, descriptor) >= 0;
}

/// A test run in the background of a shell inherits ignored signals.
void restore_signals() {
  for (const int number : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGPIPE}) {
    static_cast<void>(std::signal(number, SIG_DFL));
  }
}

}  // namespace

Process::Process(const std::vector<std::string>& argv, const ProcessOptions& options)
    : timeout_{options.timeout} {
  const auto in = streams_ / "in";
  const auto out = streams_ / "out";
  const auto err = streams_ / "err";
  write_bytes(in, options.input);
  write_bytes(out, "");
  write_bytes(err, "");
  const auto environment = changed_environment(options.env);
  const auto c_environment = c_strings(environment);
  const auto c_argv = c_strings(argv);

  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) throw std::runtime_error{"cannot start " + argv.front()};
  if (pid_ == 0) {
    setpgid(0, 0);
    // A test program that crashes or is interrupted runs no destructor.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent) _exit(127);
    restore_signals();
    if (open_as(0, in, O_RDONLY) && open_as(1, out, O_WRONLY | O_APPEND) &&
        open_as(2, err, O_WRONLY | O_APPEND) &&
        (options.cwd.empty() || chdir(options.cwd.c_str()) == 0)) {
      execvpe(c_argv.front(), c_argv.data(), c_environment.data());
    }
    _exit(127);
  }
  setpgid(pid_, pid_);  // Whichever of the two runs first.
}

Process::~Process() {
  // A process that has ended may have left others in its group, such as a server that a shell
  // started. Its id is not given out again while they live, so a process with that id is not ours.
  if (result_ && getpgid(pid_) >= 0) return;
  kill(-pid_, SIGKILL);
  if (!result_) waitpid(pid_, nullptr, 0);
}

bool Process::running() {
  if (result_) return false;
  int status = 0;
  rusage usage{};
  if (wait4(pid_, &status, WNOHANG, &usage) == 0) return true;
  const int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result_ = ProcessResult{.exit_code = number != 0 ? 128 + number : WEXITSTATUS(status),
                          .signal = number,
                          .out = out(),
                          .err = err(),
                          .peak_memory = static_cast<std::uint64_t>(usage.ru_maxrss) * 1024};
  return false;
}

void Process::signal(int number) {
  if (running()) kill(pid_, number);
}

ProcessResult Process::wait() {
  const auto deadline = std::chrono::steady_clock::now() + timeout_;
  while (running()) {
    if (std::chrono::steady_clock::now() > deadline) {
      kill(-pid_, SIGKILL);
      throw std::runtime_error{"a process did not end in time; it wrote: " + err()};
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  return *result_;
}

std::string Process::out() const { return read_bytes(streams_ / "out"); }
std::string Process::err() const { return read_bytes(streams_ / "err"); }

ProcessResult run_process(const std::vector<std::string>& argv, const ProcessOptions& options) {
  return Process{argv, options}.wait();
}

std::optional<std::filesystem::path> find_program(std::string_view name) {
  const char* path = std::getenv("PATH");
  std::istringstream folders{std::string{path ? path : ""} + ":/usr/sbin:" SITEKEEP_BINARY_DIR
                                                             "/../build/tools/bin"};
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto program = std::filesystem::path{folder} / name;
    if (!folder.empty() && access(program.c_str(), X_OK) == 0 && is_regular_file(program)) {
      return program.lexically_normal();
    }
  }
  return std::nullopt;
}

ProcessOptions without_proxies(ProcessOptions options) {
  for (const char* name : {"http_proxy", "https_proxy", "all_proxy", "no_proxy", "HTTP_PROXY",
                           "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"}) {
    options.env.try_emplace(name, std::nullopt);
  }
  return options;
}

ProcessOptions with_clock(const std::string& time, ProcessOptions options) {
  options.env.insert({{"LD_PRELOAD", "/usr/$LIB/faketime/libfaketime.so.1"},
                      {"FAKETIME", time},
                      {"FAKETIME_DONT_FAKE_MONOTONIC", "1"}});
  return options;
}

Process start_sitekeep(std::vector<std::string> arguments, ProcessOptions options) {
  arguments.insert(arguments.begin(), SITEKEEP_BINARY_DIR "/sitekeep");
  return Process{arguments, without_proxies(std::move(options))};
}

ProcessResult sitekeep(std::vector<std::string> arguments, ProcessOptions options) {
  return start_sitekeep(std::move(arguments), std::move(options)).wait();
}

}  // namespace sitekeep::test
