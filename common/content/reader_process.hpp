#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

namespace sitekeep::content {

/// Starts this program afresh, with `input` and `output` as its only descriptors of ours. Throws
/// StorageError.
[[nodiscard]] pid_t spawn_reader(std::vector<std::string> arguments, int input, int output);

}  // namespace sitekeep::content
