#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "common/base/child_process.hpp"

namespace sitekeep::browser {

/// The browser to run: `named`, as a path or a name in PATH; or, if that is empty, the first of
/// Chromium's usual names. Throws std::invalid_argument, saying how to install one.
[[nodiscard]] std::filesystem::path find_browser(const std::filesystem::path& named);

/// Whether find_browser() would find it.
[[nodiscard]] bool is_installed(const std::filesystem::path& named);

/// A headless Chromium with a fresh profile, which speaks the DevTools protocol on socket().
/// A guardian process kills it and removes the profile when this object or our process ends, also
/// by SIGKILL. It gets no variable of ours that could hold a secret and, where we may make one, a
/// network namespace with no way out.
class ChromiumProcess {
 public:
  /// `command` is the program's path and any flags. With `drops_root`, root runs it as another
  /// user. Throws StorageError.
  explicit ChromiumProcess(std::vector<std::string> command, bool drops_root = false);
  ~ChromiumProcess();
  ChromiumProcess(const ChromiumProcess&) = delete;
  ChromiumProcess& operator=(const ChromiumProcess&) = delete;

  [[nodiscard]] int socket() const { return socket_.descriptor(); }
  /// The end of what it has written to standard error.
  [[nodiscard]] std::string last_words() const;

 private:
  void start(std::vector<std::string> command, bool drops_root);
  void stop() noexcept;

  std::filesystem::path profile_;
  File socket_{-1};
  File log_{-1};
  File lifeline_{-1};  ///< The guardian acts when this closes.
  std::optional<ChildProcess> guardian_;
  std::optional<ChildProcess> browser_;
};

}  // namespace sitekeep::browser
