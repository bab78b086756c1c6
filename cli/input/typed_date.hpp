#pragma once

#include <string_view>

#include "common/base/timestamp.hpp"

namespace sitekeep::cli {

/// The last second of the year, month, day or minute that `typed` names; docs/history.md lists the
/// forms. Without a zone it is local time. Throws std::invalid_argument, saying what is wrong or
/// ambiguous.
[[nodiscard]] Timestamp parse_typed_date(std::string_view typed, Timestamp now);

/// The same, but its first second.
[[nodiscard]] Timestamp parse_period_start(std::string_view typed, Timestamp now);

}  // namespace sitekeep::cli
