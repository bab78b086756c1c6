#pragma once

#include <cstdlib>
#include <filesystem>

#include "common/base/error.hpp"

namespace sitekeep {

/// A private folder among the system's temporary files, removed with its contents on destruction.
class ScratchFolder {
 public:
  /// Throws StorageError.
  explicit ScratchFolder(
      const std::filesystem::path& parent = std::filesystem::temp_directory_path()) {
    auto name = (parent / "sitekeep-XXXXXX").string();
    if (::mkdtemp(name.data()) == nullptr) throw_errno(name, "create");
    path_ = name;
  }
  ~ScratchFolder() {
    std::error_code left_behind;
    std::filesystem::remove_all(path_, left_behind);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace sitekeep
