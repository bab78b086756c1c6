#pragma once

#include <ctime>
#include <optional>
#include <string>
#include <string_view>

#include "common/base/timestamp.hpp"

namespace sitekeep::ingest {

/// For a log that gives no time zone.
inline constexpr std::string_view kLocalTimeWarning =
    "The log's times have no zone, and were read in that of the import (TZ).";

/// Reads the start of `text` by a strptime format, in this process's time zone.
[[nodiscard]] inline std::optional<Timestamp> parse_local_time(std::string_view text,
                                                               const char* format) {
  std::tm parts{};
  if (::strptime(std::string{text.substr(0, 64)}.c_str(), format, &parts) == nullptr) {
    return std::nullopt;
  }
  parts.tm_isdst = -1;
  return Timestamp{std::chrono::seconds{std::mktime(&parts)}};
}

}  // namespace sitekeep::ingest
