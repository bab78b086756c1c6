#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <optional>
#include <set>
#include <utility>

namespace sitekeep::storage {

/// Adds up what files take on the disk as `du` does: in whole blocks, with the folders, and a file
/// with several names once. What is not there takes nothing. Not thread-safe.
class DiskUse {
 public:
  /// There are more files than it was allowed to look at.
  struct TooMany {};

  explicit DiskUse(std::uint64_t most_files = std::numeric_limits<std::uint64_t>::max())
      : files_left_{most_files} {}

  /// A file, or a folder with all below it. `path` itself may be a symbolic link, but none below it
  /// is followed. Throws TooMany, or StorageError if something may not be looked at.
  [[nodiscard]] std::uint64_t of(const std::filesystem::path& path);
  /// A folder without what is in it.
  [[nodiscard]] std::uint64_t of_folder_alone(const std::filesystem::path& path);

 private:
  std::uint64_t add(const std::filesystem::path& path, bool follows_link, bool descends);

  std::uint64_t files_left_;
  std::set<std::pair<std::uint64_t, std::uint64_t>> linked_;  ///< Devices and inodes.
};

/// Tells one file system from another. Nothing if the path cannot be looked at.
[[nodiscard]] std::optional<std::uint64_t> file_system_of(const std::filesystem::path& path);
/// What anyone but root may still write there. Nothing if the file system does not say.
[[nodiscard]] std::optional<std::uint64_t> free_bytes_at(const std::filesystem::path& path);

}  // namespace sitekeep::storage
