#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace sitekeep {

using Timestamp = std::chrono::sys_seconds;

[[nodiscard]] Timestamp current_time();

/// "2026-12-25T16:55:00Z". Such texts sort as their times do.
[[nodiscard]] std::string format_time(Timestamp time);
/// Reads exactly what format_time writes.
[[nodiscard]] std::optional<Timestamp> parse_time(std::string_view text);

}  // namespace sitekeep
