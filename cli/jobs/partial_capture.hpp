#pragma once

#include "cli/options/capture_arguments.hpp"
#include "cli/options/command.hpp"

namespace sitekeep::cli {

/// The newest capture of the whole site. The archive need not exist.
[[nodiscard]] std::optional<storage::CaptureInfo> last_site_crawl(const storage::Archive& archive);

/// Makes the arguments of `capture --only` fit for prepare(), and returns the archive. Without a
/// settings file, the seeds and the rules are those of the last crawl. Throws
/// std::invalid_argument.
[[nodiscard]] storage::Archive prepare_partial_capture(CaptureArguments& arguments,
                                                       const CommonOptions& common);

}  // namespace sitekeep::cli
