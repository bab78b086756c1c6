#pragma once

#include <string_view>

#include "report/changes/stored_files.hpp"

namespace sitekeep::report {

/// Whether two builds of a script differ only in the addresses of renamed files, in made-up ids,
/// and in the short names that a minifier gave to variables. Each such name must be replaced by one
/// other throughout.
[[nodiscard]] bool is_same_script(std::string_view before, std::string_view after,
                                  const StoredFiles& files);

}  // namespace sitekeep::report
