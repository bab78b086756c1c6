#pragma once

#include "report/pages/edition.hpp"

namespace sitekeep::report {

/// Adds index.html and everything in data/index, on all cores.
void add_index_page(const Edition& edition);

}  // namespace sitekeep::report
