#include "common/base/timestamp.hpp"

#include <fmt/format.h>

#include <ctime>

namespace sitekeep {

Timestamp current_time() {
  return std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now());
}

std::string format_time(Timestamp time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date{day};
  const std::chrono::hh_mm_ss clock{time - day};
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}Z", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     clock.hours().count(), clock.minutes().count(), clock.seconds().count());
}

std::optional<Timestamp> parse_time(std::string_view text) {
  std::tm parts{};
  const std::string copy{text};
  if (::strptime(copy.c_str(), "%Y-%m-%dT%H:%M:%SZ", &parts) == nullptr) return std::nullopt;
  const Timestamp time{std::chrono::seconds{::timegm(&parts)}};
  if (format_time(time) != text) return std::nullopt;
  return time;
}

}  // namespace sitekeep
