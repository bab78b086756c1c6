#pragma once

#include "cli/options/capture_arguments.hpp"
#include "cli/setup/finding.hpp"
#include "storage/record/archive.hpp"

namespace sitekeep::cli {

/// Captures the seeds and their assets into a temporary folder, by the code of a real night. Gives
/// a finding for the site, one for the login, and one for any journeys. `archive` is only read.
[[nodiscard]] Findings try_site(CaptureArguments arguments, const storage::Archive& archive);

/// Starts the browser as a capture would.
[[nodiscard]] Finding try_browser(const CaptureArguments& arguments);

}  // namespace sitekeep::cli
