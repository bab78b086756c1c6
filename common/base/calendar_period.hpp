#pragma once

#include <chrono>

#include "common/base/timestamp.hpp"

namespace sitekeep {

/// A length of time in months of the calendar, and in days.
struct CalendarPeriod {
  int months = 0;
  int days = 0;

  [[nodiscard]] bool empty() const { return months == 0 && days == 0; }

  /// A period is never cut short: a year from 29 February ends on 1 March.
  [[nodiscard]] Timestamp after(Timestamp start) const {
    namespace chrono = std::chrono;
    const auto first_day = chrono::floor<chrono::days>(start);
    auto day = chrono::year_month_day{first_day} + chrono::months{months};
    if (!day.ok()) day = day.year() / day.month() / 1 + chrono::months{1};
    return chrono::sys_days{day} + chrono::days{days} + (start - first_day);
  }

  bool operator==(const CalendarPeriod&) const = default;
};

}  // namespace sitekeep
