#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "crawler/browser/chromium_process.hpp"
#include "crawler/browser/devtools.hpp"
#include "crawler/browser/rendering.hpp"

namespace sitekeep::browser {

/// A browser that answers, with the flags that keep it off the network and its pictures repeatable.
///
/// No name or address resolves in the browser, and WebRTC and service workers are off. Root runs it
/// as user 65533, in an empty network namespace, so its program must be readable by all users.
class Chromium {
 public:
  /// Throws StorageError if the browser cannot be started, with what it said.
  Chromium(const std::filesystem::path& program, const std::string& user_agent, Sandbox sandbox,
           const DevTools::OnEvent& on_event);

  [[nodiscard]] DevTools& devtools() { return *devtools_; }
  [[nodiscard]] bool has_sandbox() const { return has_sandbox_; }

 private:
  std::optional<ChromiumProcess> process_;
  std::optional<DevTools> devtools_;
  bool has_sandbox_ = true;
};

}  // namespace sitekeep::browser
