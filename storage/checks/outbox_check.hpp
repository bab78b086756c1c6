#pragma once

#include "storage/checks/archive_check.hpp"

namespace sitekeep::storage {

/// Adds the damaged and the foreign files of outbox/ to the verdict. A delivery may run meanwhile.
void check_outbox(const Archive& archive, ArchiveVerdict& verdict);

}  // namespace sitekeep::storage
