#pragma once

#include <nlohmann/json_fwd.hpp>

#include <vector>

#include "common/base/problem.hpp"

namespace sitekeep::cli {

/// One line each on standard output, with the kind first. Files that are untrusted for the same
/// reason share a line, since an audit has one for each night.
void print_problems(const std::vector<Problem>& problems);

/// An array of objects with `kind`, `path` and `message`.
[[nodiscard]] nlohmann::ordered_json problems_json(const std::vector<Problem>& problems);

}  // namespace sitekeep::cli
