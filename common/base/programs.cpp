#include "common/base/programs.hpp"

#include <unistd.h>

#include <cstdlib>

#include "common/base/file.hpp"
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

std::uint64_t own_stamp() {
  std::error_code replaced;
  return stamp_of(std::filesystem::read_symlink("/proc/self/exe", replaced));
}

}  // namespace sitekeep
