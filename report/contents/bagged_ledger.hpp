#pragma once

#include <string_view>

#include "common/formats/audit.hpp"
#include "storage/record/ledger.hpp"

namespace sitekeep::report {

/// The entries in ledger/ below `folder`, which ends in a slash. One that cannot be read is a
/// problem.
[[nodiscard]] storage::Ledger read_bagged_ledger(Audit& audit, std::string_view folder);

}  // namespace sitekeep::report
