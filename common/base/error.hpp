#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sitekeep {

/// Our own machine failed. The message names the file and the cause.
class StorageError : public std::runtime_error {
 public:
  StorageError(const std::filesystem::path& path, std::string_view cause)
      : std::runtime_error{path.string() + ": " + std::string{cause}} {}
};

/// Stored bytes are missing, malformed, or do not match their checksum.
class DamageError : public StorageError {
 public:
  using StorageError::StorageError;
};

/// Throws StorageError with the sentence "cannot <action>: <text of errno>".
[[noreturn]] void throw_errno(const std::filesystem::path& path, std::string_view action);

}  // namespace sitekeep
