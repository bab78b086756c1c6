#pragma once

#include "cli/options/capture_arguments.hpp"
#include "cli/setup/finding.hpp"
#include "storage/record/archive.hpp"

// The places that a night writes to. A folder is tried with a hidden file that is removed at once.
// A server is only read, because a bucket's lock or a receiver's program might keep a test file.

namespace sitekeep::cli {

[[nodiscard]] Finding try_archive(const storage::Archive& archive);
[[nodiscard]] Finding try_replica(CaptureArguments arguments, const storage::Archive& archive);
[[nodiscard]] Finding try_delivery(CaptureArguments arguments, const storage::Archive& archive);

}  // namespace sitekeep::cli
