#pragma once

#include <string>

#include "common/base/progress.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/replica/replica_index.hpp"

namespace sitekeep::storage {

/// The group of LockState that a file of the record belongs to.
[[nodiscard]] std::string lock_group_of(std::string_view path);

/// Brings each group's `needed_by` and `needs_hold` up to date. A capture rests on its own folder,
/// on each folder that holds one of its records, and on the whole chain, without which it cannot be
/// verified.
///
/// It reads only the manifests of new captures, unless a hold or a removal has entered the ledger.
/// Throws DamageError.
void update_lock_needs(const Snapshot& snapshot, LockState& state, const Progress& progress);

}  // namespace sitekeep::storage
