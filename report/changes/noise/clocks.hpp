#pragma once

#include <string_view>

#include <cstdint>
#include "common/base/timestamp.hpp"

namespace sitekeep::report {

enum class ClockKind : std::uint8_t {
  none,
  date,  ///< Today's, which may also be the day on which an edit took effect.
  time,  ///< It has the hour and the minute.
};

/// Whether two texts differ only in telling the time at which each was served: as a date, a time of
/// day or a count of seconds, in any format, and in one time zone. The clocks may have been read
/// `longest_lag` earlier.
[[nodiscard]] ClockKind clock_in(std::string_view before, Timestamp served_before,
                                 std::string_view after, Timestamp served_after,
                                 std::chrono::seconds longest_lag);

}  // namespace sitekeep::report
