#pragma once

#include <filesystem>
#include <set>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "cli/options/command.hpp"

// A settings file has at most 1 MB, in UTF-8 or in UTF-16 with a byte order mark. A key may be
// written with - or _, and a path may begin with ~/. A URL or --seeds on the command line replaces
// both `url` and `seeds`. A command passes over the keys that do not suit its job: `trust` when it
// verifies an archive, `repair` when it verifies a report, and the signing keys when it packs a
// WACZ.

namespace sitekeep::cli {

/// A settings file that cannot be used.
struct SettingsError : std::invalid_argument {
  SettingsError(const std::string& message, std::filesystem::path path, std::string fault)
      : std::invalid_argument{message}, file{std::move(path)}, discreet{std::move(fault)} {}

  std::filesystem::path file;
  /// What is wrong, without any value from the file, which what() may quote.
  std::string discreet;
};

/// Reads a settings file into the options of all `commands`, and into `common`. A key is a flag's
/// name, or `url`. Keys in `given` were on the command line, and are passed over. Paths, and the
/// "file:" secrets, count from the file's folder; so does
/// the default archive. Throws SettingsError, naming the file and the line.
void apply_settings_file(const std::filesystem::path& path, const std::vector<Command>& commands,
                         std::set<std::string> given, CommonOptions& common);

/// The texts that a file gives to one key, as far as they can be made out whatever else is wrong
/// with it. A path or a "file:" secret counts from the file's folder.
[[nodiscard]] std::vector<std::string> salvaged_values(const std::filesystem::path& path,
                                                       const Option& option);

/// Whether a settings file can set this option of the command.
[[nodiscard]] bool is_settings_key(const Option& option, const Command& command);

/// The options that every command takes, apart from --config.
[[nodiscard]] std::vector<Option> common_options(CommonOptions& common);

}  // namespace sitekeep::cli
