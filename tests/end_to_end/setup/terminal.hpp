#pragma once

#include <poll.h>
#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

namespace sitekeep::test {

/// The built program, on a pseudo-terminal of its own.
class Terminal {
 public:
  Terminal(std::vector<std::string> words, const std::filesystem::path& folder) {
    words.insert(words.begin(), SITEKEEP_BINARY_DIR "/sitekeep");
    std::vector<char*> argv;
    argv.reserve(words.size() + 1);
    for (auto& word : words) argv.push_back(word.data());
    argv.push_back(nullptr);
    pid_ = ::forkpty(&master_, nullptr, nullptr, nullptr);
    if (pid_ < 0) throw std::runtime_error{"cannot open a pseudo-terminal"};
    if (pid_ > 0) return;
    static_cast<void>(std::signal(SIGINT, SIG_DFL));
    if (::chdir(folder.c_str()) == 0) ::execv(argv.front(), argv.data());
    ::_exit(127);
  }
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() {
    if (pid_ > 0 && ::kill(pid_, SIGKILL) == 0) ::waitpid(pid_, nullptr, 0);
    ::close(master_);
  }

  /// Waits for the prompt with this label, and presses the keys. Returns what came before it.
  std::string press(const std::string& label, const std::string& keys) {
    const auto start = screen.size();
    while (screen.find(label, start) == std::string::npos || !screen.ends_with("]: ")) {
      if (!read_more()) throw std::runtime_error{"no prompt for " + label + " in: " + screen};
    }
    if (::write(master_, keys.data(), keys.size()) < 0) throw std::runtime_error{"cannot type"};
    return screen.substr(start);
  }

  std::string answer(const std::string& label, const std::string& line) {
    return press(label, line + '\n');
  }

  /// As a shell gives it.
  int exit_code() {
    while (read_more()) {
    }
    int status = 0;
    ::waitpid(pid_, &status, 0);
    pid_ = -1;
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  }

  std::string screen;

 private:
  bool read_more() {
    pollfd ready{.fd = master_, .events = POLLIN};
    if (::poll(&ready, 1, 120'000) != 1) throw std::runtime_error{"it hangs after: " + screen};
    std::array<char, 4096> buffer{};
    const auto size = ::read(master_, buffer.data(), buffer.size());
    if (size > 0) screen.append(buffer.data(), static_cast<std::size_t>(size));
    return size > 0;
  }

  int master_ = -1;
  pid_t pid_ = -1;
};

}  // namespace sitekeep::test
