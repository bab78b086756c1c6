#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/content/outline/outline.hpp"

namespace sitekeep::content {

/// Splits JavaScript or JSON into its strings and numbers, each named by the keys that lead to it,
/// and the code between them. A string that holds JSON is split too. `name` goes before all names.
///
/// It is no parser, and may take code for a string. But it leaves out nothing except white space,
/// the punctuation of JSON, and comments that begin a line.
[[nodiscard]] std::vector<Spot> script_values(std::string_view source,
                                              const std::string& name = {});

}  // namespace sitekeep::content
