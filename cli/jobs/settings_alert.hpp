#pragma once

#include <string>
#include <vector>

#include "cli/options/settings_file.hpp"

namespace sitekeep::cli {

/// Tells the `notify` addresses of a settings file that no capture was made, and why. `words` are
/// those of the command line, whose flags come before the file's keys. An address that is wrong
/// itself is passed over, and a dry run tells nobody.
///
/// The message names the file, the line and the key, and quotes no value. It is sent on each run,
/// and does not wait in the outbox.
void tell_of_wrong_settings(const SettingsError& error, const std::vector<std::string>& words);

/// Enters a failed run in the ledger, for a night that was lost because its settings were refused.
/// The entry quotes nothing, since it can never be erased. No archive is made for it, and a dry run
/// or a capture of single pages leaves none.
void record_refused_capture(const std::vector<std::string>& words);

}  // namespace sitekeep::cli
