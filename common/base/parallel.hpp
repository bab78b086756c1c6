#pragma once

#include <cstddef>
#include <functional>

namespace sitekeep {

/// Calls `job` with each index below `count`, on all cores, and returns when all calls have. After
/// the first exception no new call starts, and that exception is thrown here.
void for_each_parallel(std::size_t count, const std::function<void(std::size_t)>& job);

}  // namespace sitekeep
