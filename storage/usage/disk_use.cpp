#include "storage/usage/disk_use.hpp"

#include <sys/stat.h>

#include <cerrno>

#include "common/base/error.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::storage {

std::uint64_t DiskUse::of(const std::filesystem::path& path) { return add(path, true, true); }

std::uint64_t DiskUse::of_folder_alone(const std::filesystem::path& path) {
  return add(path, true, false);
}

std::uint64_t DiskUse::add(const std::filesystem::path& path, bool follows_link, bool descends) {
  constexpr std::uint64_t kBlockBytes = 512;
  if (files_left_-- == 0) throw TooMany{};
  struct stat status{};
  if ((follows_link ? ::stat(path.c_str(), &status) : ::lstat(path.c_str(), &status)) != 0) {
    if (errno == ENOENT || errno == ENOTDIR || errno == ESTALE) return 0;
    throw_errno(path, "read the size");
  }
  const bool is_folder = S_ISDIR(status.st_mode);
  if (!is_folder && status.st_nlink > 1 && !linked_.emplace(status.st_dev, status.st_ino).second)
    return 0;
  auto bytes = static_cast<std::uint64_t>(status.st_blocks) * kBlockBytes;
  if (is_folder && descends)
    each_name_in(path, [&](std::string_view name) { bytes += add(path / name, false, true); });
  return bytes;
}

std::optional<std::uint64_t> file_system_of(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return status.st_dev;
}

std::optional<std::uint64_t> free_bytes_at(const std::filesystem::path& path) {
  std::error_code unknown;
  const auto space = std::filesystem::space(path, unknown);
  if (unknown || space.capacity == 0) return std::nullopt;
  return space.available;
}

}  // namespace sitekeep::storage
