#pragma once

#include <string_view>

#include "report/changes/difference.hpp"

namespace sitekeep::report {

/// Adds the hunks that lead from one UTF-8 text to the other, within the bounds of a Difference,
/// and a note on whatever they leave out.
void add_hunks(std::string_view before, std::string_view after, Difference& difference);

}  // namespace sitekeep::report
