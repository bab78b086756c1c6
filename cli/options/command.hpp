#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "cli/options/option.hpp"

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
  std::filesystem::path config;  ///< The settings file, if one was given.
  /// The other flags that were typed, with their values, to be handed on to each of several sites.
  std::vector<std::string> flags;
};

/// A subcommand. `run` is called once the options' targets are filled, so it must keep them
/// alive. It may throw: std::invalid_argument gives exit 2, ArchiveBusy 75, anything else 1.
struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;
  std::function<Exit(const CommonOptions&)> run;
  std::string about;          ///< What --help-all and the manual page say beyond the summary.
  bool takes_archive = true;  ///< False if only settings files can say where the archives are.
  std::string task;           ///< The heading under which `sitekeep --help` lists it.
};

/// Makes every command afresh, with its options at their defaults.
using CommandTable = std::function<std::vector<Command>()>;

}  // namespace sitekeep::cli
