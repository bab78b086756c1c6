#pragma once

#include <filesystem>
#include <string>

#include "cli/options/command.hpp"
#include "cli/setup/finding.hpp"

namespace sitekeep::cli {

struct SettingsTrial {
  std::string name;  ///< Of the site.
  std::filesystem::path
      archive;  ///< Empty if the file cannot be used. That is then the only finding.
  Findings findings;
};

/// Reads the file as `capture` would, and tries each part of it, whatever becomes of the others. It
/// stores nothing. `on_finding` gets each as soon as it is known. Throws only Interrupted.
///
/// The parts are settings, archive, site, login, journeys, browser, key, timestamp, retention,
/// replica, delivery and alerts. The seeds must be those that the archive has had. A login is ok
/// only if the first page shows `logged-in-text`. A certificate that ends within 14 days must be
/// mended.
[[nodiscard]] SettingsTrial try_settings(const std::filesystem::path& file, bool sends_alerts,
                                         const CommandTable& commands,
                                         const std::function<void(const Finding&)>& on_finding);

}  // namespace sitekeep::cli
