#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace sitekeep::cli {

/// What `init` is about to write.
struct Recipe {
  /// Sets `url`, and an `archive` if there is none yet. Throws std::invalid_argument.
  void set_site(const std::string& typed_url);

  /// The key's value, or an empty text.
  [[nodiscard]] std::string value(const std::string& key) const;
  /// The same for a path, which counts from the file's folder.
  [[nodiscard]] std::filesystem::path path(const std::string& key) const;
  /// Whether the file lies where the packaged systemd timer looks for it.
  [[nodiscard]] bool is_for_systemd() const;
  /// Whether a value may hold a password or a token. Only its owner can then read the file.
  [[nodiscard]] bool holds_secret() const;

  std::filesystem::path file;  ///< Absolute.
  std::map<std::string, std::string> keys;
  bool makes_key = false;  ///< At the paths of `sign-key` and `sign-cert`.
};

/// Writes the settings file, in which each key without a value is a comment, and any new signing
/// key. Replaces no file, and leaves none behind if it fails. Throws StorageError.
void write_recipe(const Recipe& recipe);

}  // namespace sitekeep::cli
