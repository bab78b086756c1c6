#pragma once

#include "cli/options/capture_arguments.hpp"
#include "cli/options/command.hpp"
#include "storage/record/archive.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep::cli {

/// Captures a little of the site into a temporary archive, as a night would, but without journeys
/// or a report.
[[nodiscard]] storage::CaptureInfo capture_sample(const storage::Archive& scratch,
                                                  CaptureArguments arguments,
                                                  const std::vector<crawl::TypedSeed>& seeds);

/// Whether a URL was left out only because the sample was full.
[[nodiscard]] bool is_past_the_sample(Reason reason);

/// Crawls a sample of the site into a temporary folder, prints its URLs by pattern, and removes it.
Exit run_dry(CaptureArguments arguments, const std::vector<crawl::TypedSeed>& seeds,
             const std::string& name, bool json);

}  // namespace sitekeep::cli
