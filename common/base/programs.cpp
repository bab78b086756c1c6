#include "common/base/programs.hpp"

#include <unistd.h>

#include <cstdlib>

#include <fmt/format.h>
#include <sys/stat.h>
#include "common/base/text.hpp"

namespace sitekeep {

std::string software_name() { return "sitekeep " SITEKEEP_VERSION; }

bool is_program(const std::filesystem::path& path) {
  std::error_code unreadable;
  return ::access(path.c_str(), X_OK) == 0 && is_regular_file(path, unreadable);
}

std::filesystem::path find_in_path(const std::filesystem::path& name) {
  const char* const folders = std::getenv("PATH");
  for (const auto folder : split(folders != nullptr ? folders : "", ':')) {
    if (!folder.empty() && is_program(folder / name)) return absolute(folder / name);
  }
  return {};
}

std::uint64_t program_stamp(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return 0;
  return std::hash<std::string>{}(
      fmt::format("{} {} {}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec));
}

std::uint64_t own_stamp() {
  static const auto kStamp =
      program_stamp("/proc/self/exe") ^ std::hash<std::string>{}(software_name());
  return kStamp;
}

}  // namespace sitekeep
