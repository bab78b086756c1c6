#include "cli/input/typed_period.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <stdexcept>

#include "common/base/text.hpp"

namespace sitekeep::cli {

TypedPeriod parse_typed_period(std::string_view typed) {
  static const RE2 kPeriod{
      R"((\d{1,5})[\s\x{A0}-]*(?:(y|yrs?|years?|년)|(mos?|mths?|months?|개월)|(w|wks?|weeks?|주)|d|days?|일))"};
  constexpr int kMostMonths = 12'000;
  int count = 0;
  std::string years;
  std::string months;
  std::string weeks;
  if (RE2::FullMatch(to_lower(trim(typed)), kPeriod, &count, &years, &months, &weeks) &&
      count > 0) {
    if (years.empty() && months.empty()) return {.days = weeks.empty() ? count : 7 * count};
    if (const int total = years.empty() ? count : 12 * count; total <= kMostMonths)
      return {.months = total};
  }
  throw std::invalid_argument{fmt::format(
      "a period is a whole number with its unit, as 7y, 18 months or 90d, not '{}'", typed)};
}

}  // namespace sitekeep::cli
