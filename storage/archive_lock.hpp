#pragma once

#include "storage/archive.hpp"

namespace sitekeep::storage {

/// For the holder of the ArchiveLock to call before a write that counts. On a shared file system, a
/// host that is cut off loses its lock, and a mount option can hide locks from other hosts. So the
/// holder also keeps a token file in tmp/, which the next one removes. Throws ArchiveBusy if this
/// process's token is gone.
void confirm_lock(const Archive& archive);

}  // namespace sitekeep::storage
