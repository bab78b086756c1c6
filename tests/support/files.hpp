#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace sitekeep::test {

/// A fresh folder, removed with its contents on destruction.
class TempDir {
 public:
  TempDir();
  ~TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path operator/(const std::filesystem::path& name) const {
    return path_ / name;
  }

 private:
  std::filesystem::path path_;
};

/// Throws if the file cannot be opened.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& path);

/// Creates the parent folders, and replaces any existing file.
void write_bytes(const std::filesystem::path& path, std::string_view bytes);

/// Every regular file below `folder`: its relative path, and its bytes.
[[nodiscard]] std::map<std::string, std::string> read_tree(const std::filesystem::path& folder);

/// A path below the project's fixtures/.
[[nodiscard]] std::filesystem::path fixture(std::string_view relative);

/// A path below the public test data (see docs/testing.md), or nothing where that is absent.
[[nodiscard]] std::optional<std::filesystem::path> public_data(std::string_view relative);

}  // namespace sitekeep::test
