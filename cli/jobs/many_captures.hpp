#pragma once

#include "cli/options/capture_arguments.hpp"
#include "cli/options/site_folder.hpp"

namespace sitekeep::cli {

/// The sites, if `words` are settings files or folders of them; none if they are addresses. Throws
/// std::invalid_argument.
[[nodiscard]] std::vector<FoundSite> sites_named_by(const std::vector<std::string>& words,
                                                    const CommandTable& commands);

/// Captures a few at a time, and prints one summary. The command line's other flags apply to all.
/// Returns the gravest of their exits.
Exit capture_sites(const std::vector<FoundSite>& sites, const CaptureArguments& arguments,
                   const CommonOptions& common);

/// Runs `capture --only` by a settings file, as a process of its own, and returns its JSON. Any
/// thread may call. Throws Interrupted.
[[nodiscard]] std::string capture_single_page(const std::filesystem::path& settings,
                                              const std::string& url, const std::string& user);

}  // namespace sitekeep::cli
