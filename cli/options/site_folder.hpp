#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/options/command.hpp"

namespace sitekeep::cli {

/// One unit of work for a scheduler. Both paths are absolute.
struct ScheduledSite {
  std::filesystem::path settings;
  std::filesystem::path archive;  ///< With symbolic links resolved.
  /// What a capture will read, by the key that names it.
  std::multimap<std::string, std::filesystem::path> files;
};

/// Whether the name is that of a site's settings, in a folder of them.
[[nodiscard]] bool is_settings_name(const std::filesystem::path& file);

/// Reads the file as `capture --config` would, into `commands`. Throws std::invalid_argument if it
/// is wrong or names no site.
[[nodiscard]] ScheduledSite read_scheduled_site(const std::filesystem::path& file,
                                                const std::vector<Command>& commands);

enum class WrongFile {
  refuse,
  keep,  ///< As a site without an archive, whose own capture will fail and say why.
};

/// The sites of these settings files, and of these folders' *.toml files, by name; hidden files are
/// passed over. Throws std::invalid_argument if there is no file, if one is wrong and refused,
/// or if two share an archive.
[[nodiscard]] std::vector<ScheduledSite> read_sites(
    const std::vector<std::filesystem::path>& places, const CommandTable& commands,
    WrongFile wrong_file = WrongFile::refuse);

}  // namespace sitekeep::cli
