#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "cli/options/command.hpp"

namespace sitekeep::cli {

/// What every message calls a site: the name of its archive's folder.
[[nodiscard]] std::string name_of_site(const std::filesystem::path& archive);

/// The archive of a settings file that may be wrong. Empty if the file does not show it.
[[nodiscard]] std::filesystem::path archive_in_wrong_settings(const std::filesystem::path& file);

/// A settings file that names the archive, in the current folder or beside the archive. Empty if
/// there is none.
[[nodiscard]] std::filesystem::path settings_near(const std::filesystem::path& archive);

/// The site's name, for a settings file that cannot be used. It is the file's own name only if the
/// file does not show where the archive is.
[[nodiscard]] std::string name_in_wrong_settings(const std::filesystem::path& file);

/// One of several sites. Both paths are absolute.
struct FoundSite {
  [[nodiscard]] std::string name() const;

  std::filesystem::path settings;  ///< Empty if only the archive was found.
  /// With symbolic links resolved. Empty if the settings are wrong.
  std::filesystem::path archive;
  /// What a capture will read, by the key that names it.
  std::multimap<std::string, std::filesystem::path> files;
  /// Why it cannot be used, as a phrase that follows a path. It quotes no value of the settings.
  std::string obstacle;
  bool names_replica = false;    ///< Whether the settings have the key `replicate`.
  bool names_retention = false;  ///< Whether they have the key `retention`.
};

/// Whether this is a settings file, or a folder that directly holds such files or archives. An
/// archive is neither, and nor is an unpacked report.
[[nodiscard]] bool holds_sites(const std::filesystem::path& place);

/// Each site that one of `places` is, or that lies directly in one, as an archive or as a settings
/// file. Each comes once, sorted by path. A place that gives none comes with its obstacle.
/// The replica of one of these sites is left out, unless it is itself one of `places`.
[[nodiscard]] std::vector<FoundSite> find_sites(const std::vector<std::string>& places,
                                                const CommandTable& commands);

/// Whether the name is that of a site's settings, in a folder of them.
[[nodiscard]] bool is_settings_name(const std::filesystem::path& file);

/// Reads the file as `capture --config` would, into `commands`. Throws std::invalid_argument if it
/// is wrong or names no site.
[[nodiscard]] FoundSite read_scheduled_site(const std::filesystem::path& file,
                                            const std::vector<Command>& commands);

enum class WrongFile {
  refuse,
  keep,  ///< As a site without an archive, whose own capture will fail and say why.
};

/// The sites of these settings files, and of these folders' *.toml files, by name; hidden files are
/// passed over. Throws std::invalid_argument if there is no file, if one is wrong and refused,
/// or if two share an archive.
[[nodiscard]] std::vector<FoundSite> read_sites(const std::vector<std::filesystem::path>& places,
                                                const CommandTable& commands,
                                                WrongFile wrong_file = WrongFile::refuse);

}  // namespace sitekeep::cli
