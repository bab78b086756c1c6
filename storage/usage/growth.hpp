#pragma once

#include "storage/record/snapshot.hpp"
#include "storage/usage/usage.hpp"

namespace sitekeep::storage {

/// Sets what `usage` says of growth, from the crawls of the month up to the newest one. Only what
/// will come again counts: no first crawl, import or partial capture, and no report that a later
/// one will replace. The catalog and derived/ are left out too. The growth is not known until the
/// crawls span a week. Throws StorageError.
void measure_growth(const Snapshot& snapshot, Usage& usage);

}  // namespace sitekeep::storage
