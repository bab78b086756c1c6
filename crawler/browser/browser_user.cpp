#include "crawler/browser/browser_user.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/error.hpp"

namespace sitekeep::browser {
namespace {

/// Debian gives this number to no account. Other services run as `nobody`, and could read the
/// pages of a login from a browser that did so too.
constexpr uid_t kBrowserUser = 65533;

bool is_open_to_all(const std::filesystem::path& folder) {
  struct stat facts{};
  return ::stat(folder.c_str(), &facts) == 0 && (facts.st_mode & S_IXOTH) != 0 &&
         (!folder.has_relative_path() || is_open_to_all(folder.parent_path()));
}

}  // namespace

bool is_root() { return ::geteuid() == 0; }

std::vector<std::string> as_browser_user(std::vector<std::string> command) {
  if (is_root()) {
    command.insert(command.begin(), {"setpriv", fmt::format("--reuid={}", kBrowserUser),
                                     fmt::format("--regid={}", kBrowserUser), "--clear-groups"});
  }
  return command;
}

std::filesystem::path temporary_folder() {
  // Chromium puts a socket two folders below this, and a socket's path has at most 107 bytes.
  constexpr std::size_t kLongest = 36;
  std::error_code unusable;
  const auto folder = std::filesystem::temp_directory_path(unusable);
  const bool serves = folder.is_absolute() && folder.native().size() <= kLongest &&
                      (!is_root() || is_open_to_all(folder));
  return serves ? folder : "/tmp";
}

void share_with_browser(const std::filesystem::path& folder, bool to_write) {
  if (!is_root()) return;
  const auto share = [&](const std::filesystem::path& path) {
    if (::chmod(path.c_str(), is_directory(path) ? 0750 : 0640) != 0 ||
        ::chown(path.c_str(), to_write ? kBrowserUser : 0, kBrowserUser) != 0)
      throw_errno(path, "share with the browser");
  };
  for (const auto& entry : std::filesystem::recursive_directory_iterator{folder}) share(entry);
  share(folder);
}

}  // namespace sitekeep::browser
