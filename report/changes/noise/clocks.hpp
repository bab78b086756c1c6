#pragma once

#include <string_view>

#include "common/base/timestamp.hpp"

namespace sitekeep::report {

/// Whether two texts differ only in telling the time at which each was served: as a date, a time of
/// day or a count of seconds, in any format, and in one time zone.
[[nodiscard]] bool differ_as_clocks(std::string_view before, Timestamp served_before,
                                    std::string_view after, Timestamp served_after);

}  // namespace sitekeep::report
