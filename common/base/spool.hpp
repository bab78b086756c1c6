#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/file.hpp"

namespace sitekeep {

/// Bytes of any size: in memory up to kMemoryLimit, beyond that in a nameless file in `folder`,
/// which vanishes with the object or the process. Not thread-safe. Throws StorageError.
class Spool {
 public:
  static constexpr std::size_t kMemoryLimit = std::size_t{2} << 20U;

  explicit Spool(std::filesystem::path folder = {}) : folder_{std::move(folder)} {}

  void append(std::string_view bytes);
  /// Spares copies, if about this many bytes will come.
  void expect(std::uint64_t size) {
    if (size <= kMemoryLimit) memory_.reserve(size);
  }
  /// Sends all bytes to `sink`, as one piece if they are in memory.
  void read_all(const ByteSink& sink) const;
  /// A copy of up to `length` bytes from `offset`.
  [[nodiscard]] std::string read(std::uint64_t offset, std::size_t length) const;
  /// All bytes, if they are in memory.
  [[nodiscard]] std::optional<std::string_view> in_memory() const;
  [[nodiscard]] std::uint64_t size() const { return size_; }

 private:
  std::filesystem::path folder_;
  std::string memory_;
  std::optional<File> file_;
  std::uint64_t size_ = 0;
};

/// Appends a file's bytes to `spool`, and returns their SHA-256. Throws StorageError.
std::string spool_file(const std::filesystem::path& path, Spool& spool);

}  // namespace sitekeep
