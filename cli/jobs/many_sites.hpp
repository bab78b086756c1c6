#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <string>
#include <vector>

#include "cli/options/site_folder.hpp"

// A command for several sites runs once for each, in a process of its own and with that site's
// settings. So it does just what it would do for one, and no site's failure stops another.

namespace sitekeep::cli {

/// The sites that a reading command is given: in `places`, or else with --archive, or else in the
/// current folder. Empty if that is just one archive, which `common` then names. Throws
/// std::invalid_argument.
[[nodiscard]] std::vector<FoundSite> several_sites(const std::vector<std::string>& places,
                                                   CommonOptions& common,
                                                   const CommandTable& commands);

/// The argument that names those places.
[[nodiscard]] Option sites_argument(std::vector<std::string>& places);

/// What a command did for one site.
struct SiteRun {
  /// Its JSON, or `error` if it gave none, with `name`, `config`, `archive` and `exit`.
  [[nodiscard]] nlohmann::ordered_json answer() const;
  /// Repeats its standard error on ours, with the site's name before each line.
  void pass_on_errors() const;

  FoundSite site;
  std::string name;  ///< The archive's whole path, if another site of the run has the same name.
  Exit exit = Exit::failed;
  std::string output;
  std::string errors;
};

struct SitesJob {
  std::string command;
  std::vector<std::string> words;  ///< Flags and arguments, the same for each site.
  bool json = false;
  std::int64_t at_once = 4;
  /// If set, it gets each run as soon as that and all before it have ended.
  std::function<void(const SiteRun&)> on_done;
};

/// In the order of `sites`. Any thread may call. Throws Interrupted.
[[nodiscard]] std::vector<SiteRun> run_for_sites(const std::vector<FoundSite>& sites,
                                                 const SitesJob& job);

[[nodiscard]] Exit gravest_exit(const std::vector<SiteRun>& runs);

/// Prints one object, with each run's answer in `sites`, and `exit`.
void print_runs_json(const std::vector<SiteRun>& runs, Exit exit);

/// Runs the command for each site, and prints its output under the site's name. The last line
/// counts those that ended well, after the words `went_well`, and names the others. Returns the
/// gravest exit.
Exit print_for_each_site(const std::vector<FoundSite>& sites, const std::string& command,
                         const CommonOptions& common, std::string_view went_well);

}  // namespace sitekeep::cli
