#pragma once

#include <filesystem>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "cli/option.hpp"

namespace sitekeep::cli {

enum class Exit {
  done = 0,
  failed = 1,  ///< Could not do the job, or found damage.
  usage = 2,
  gaps = 3,
  try_later = 75,
  interrupted = 130,
  terminated = 143,
};

/// The options that every command takes.
struct CommonOptions {
  std::filesystem::path archive;  ///< Empty if not given.
  bool json = false;
};

/// A subcommand. `run` is called once the options' targets are filled, so it must keep them
/// alive. It may throw: std::invalid_argument gives exit 2, ArchiveBusy 75, anything else 1.
struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  std::function<Exit(const CommonOptions&)> run;
};

/// Makes every command afresh, with its options at their defaults.
using CommandTable = std::function<std::vector<Command>()>;

[[nodiscard]] Command capture_command();
[[nodiscard]] Command init_command();
[[nodiscard]] Command schedule_command(const CommandTable& commands);
[[nodiscard]] Command report_command();
[[nodiscard]] Command verify_command();
[[nodiscard]] Command diff_command();
[[nodiscard]] Command list_command();
[[nodiscard]] Command history_command();
[[nodiscard]] Command cat_command();
[[nodiscard]] Command import_command();
[[nodiscard]] Command deliver_command();
[[nodiscard]] Command status_command(const CommandTable& commands);

}  // namespace sitekeep::cli
