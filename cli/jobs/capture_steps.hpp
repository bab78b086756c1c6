#pragma once

#include <functional>
#include <vector>

#include "cli/jobs/capture_summary.hpp"
#include "cli/options/capture_arguments.hpp"
#include "cli/output/progress_line.hpp"

namespace sitekeep::cli {

using OnAbandoned = std::function<void(const CaptureResult&)>;

/// Throws std::invalid_argument if the archive's last crawl began at `earlier`, these `seeds` are
/// others, and --new-scope was not given.
void refuse_other_seeds(const storage::Archive& archive, const CaptureArguments& arguments,
                        const std::vector<std::string>& earlier,
                        const std::vector<std::string>& seeds);

/// Takes the archive's lock and runs the steps of a capture: crawl, compare, close, pack. It takes
/// up an unfinished capture at the step where that stopped, or closes it as incomplete if it is
/// stale or had other settings; `on_abandoned` then gets its result at once.
[[nodiscard]] CaptureResult run_capture_steps(const storage::Archive& archive,
                                              CaptureArguments arguments,
                                              const std::vector<crawl::TypedSeed>& seeds,
                                              ProgressLine& progress,
                                              const OnAbandoned& on_abandoned);

}  // namespace sitekeep::cli
