#include "report/changes/noise/clocks.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <vector>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::report {
namespace {

using namespace std::chrono_literals;

/// What a word may be in a given time, as bits.
enum ClockField : unsigned {
  kYear = 1U << 0U,
  kMonth = 1U << 1U,
  kMonthName = 1U << 2U,
  kDay = 1U << 3U,
  kWeekday = 1U << 4U,
  kHour = 1U << 5U,
  kMinute = 1U << 6U,
  kSecond = 1U << 7U,
  kHalfOfDay = 1U << 8U,
  kWholeTime = 1U << 9U,
};

/// Runs of digits, runs of letters, and what lies between. Fractions of a second and the endings of
/// "1st" and "2nd" are left out.
std::vector<std::string> clock_words(std::string_view text) {
  static const RE2 kFraction{R"((:\d\d:\d\d|\b\d{10})[.,]\d+)"};
  static const RE2 kOrdinal{R"((\d)(st|nd|rd|th)\b)"};
  static const RE2 kWord{R"((\d+|\pL+|[^\d\pL]+))"};
  auto plain = to_lower(text);
  RE2::GlobalReplace(&plain, kFraction, R"(\1)");
  RE2::GlobalReplace(&plain, kOrdinal, R"(\1)");
  std::vector<std::string> words;
  re2::StringPiece rest{plain};
  for (std::string word; RE2::Consume(&rest, kWord, &word);) words.push_back(word);
  return words;
}

/// A moment as a clock on a wall shows it.
struct WallTime {
  Timestamp utc;
  Timestamp local;
  std::chrono::sys_days day = std::chrono::floor<std::chrono::days>(local);
  std::chrono::year_month_day date{day};
  std::chrono::hh_mm_ss<std::chrono::seconds> time{local - day};

  [[nodiscard]] unsigned fields_of_name(std::string_view word) const {
    static constexpr std::array<std::string_view, 12> kMonths{
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    static constexpr std::array<std::string_view, 14> kWeekdays{
        "sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday",
        "일요일", "월요일", "화요일",  "수요일",    "목요일",   "금요일", "토요일"};
    const auto weekday = std::chrono::weekday{day}.c_encoding();
    const auto begins = [&](std::string_view name) {
      return word.size() >= 3 && name.starts_with(word);
    };
    if (begins(kMonths.at(unsigned{date.month()} - 1))) return kMonthName;
    if (begins(kWeekdays.at(weekday)) || begins(kWeekdays.at(weekday + 7))) return kWeekday;
    const bool is_half =
        time.hours() < 12h ? word == "am" || word == "오전" : word == "pm" || word == "오후";
    return is_half ? kHalfOfDay : 0U;
  }

  [[nodiscard]] unsigned fields_of(std::string_view word) const {
    std::int64_t number = 0;
    if (std::from_chars(word.data(), word.data() + word.size(), number).ec != std::errc{})
      return fields_of_name(word);
    const std::int64_t year = int{date.year()};
    const std::int64_t month = unsigned{date.month()};
    const std::int64_t day_of_month = unsigned{date.day()};
    const auto hour = time.hours().count();
    const auto compact = ((year * 100 + month) * 100 + day_of_month) * 1'000'000 +
                         (hour * 100 + time.minutes().count()) * 100 + time.seconds().count();
    const auto seconds = utc.time_since_epoch().count();
    const auto field = [](bool matches, ClockField bit) { return matches ? bit : 0U; };
    return field(number == year || number == year % 100, kYear) | field(number == month, kMonth) |
           field(number == day_of_month, kDay) |
           field(number == hour || number == (hour + 11) % 12 + 1, kHour) |
           field(number == time.minutes().count(), kMinute) |
           field(number == time.seconds().count(), kSecond) |
           field(number == compact || number == seconds || number / 1000 == seconds, kWholeTime);
  }
};

/// For each word: the fields that it matches in the time zone, within the lag.
std::vector<unsigned> fields_in(const std::vector<std::string>& words, Timestamp served,
                                std::chrono::minutes zone, std::chrono::seconds longest_lag) {
  std::vector<unsigned> fields(words.size());
  for (auto lag = -1s; lag <= longest_lag; ++lag) {
    const WallTime wall{served - lag, served - lag + zone};
    for (std::size_t i = 0; i < words.size(); ++i) fields[i] |= wall.fields_of(words[i]);
  }
  return fields;
}

/// What the words from `first` on spell.
ClockKind clock_spelled(const std::vector<std::string>& words, const std::vector<unsigned>& fields,
                        std::size_t first, std::size_t last) {
  unsigned all = 0;
  int count = 0;
  for (auto i = first; i <= last; ++i) {
    if ((fields[i] & kWholeTime) != 0) return ClockKind::time;
    if (i + 2 <= last && (fields[i] & kHour) != 0 && words[i + 1] == ":" &&
        (fields[i + 2] & kMinute) != 0)
      return ClockKind::time;
    all |= fields[i];
    count += (fields[i] & (kYear | kMonth | kMonthName | kDay)) != 0 ? 1 : 0;
  }
  const bool is_date =
      count >= 3 && (all & kYear) != 0 && (all & (kMonth | kMonthName)) != 0 && (all & kDay) != 0;
  return is_date ? ClockKind::date : ClockKind::none;
}

/// What the run of fields around the word spells.
ClockKind clock_around(const std::vector<std::string>& words, const std::vector<unsigned>& fields,
                       std::size_t word) {
  constexpr std::size_t kLongestSeparator = 4;
  const auto joins = [&](std::size_t i) {
    return fields[i] != 0 ||
           (words[i].size() <= kLongestSeparator && !web::ascii::is_digit(words[i].front()));
  };
  auto first = word;
  auto last = word;
  while (first > 0 && joins(first - 1)) --first;
  while (last + 1 < words.size() && joins(last + 1)) ++last;
  return fields[word] != 0 ? clock_spelled(words, fields, first, last) : ClockKind::none;
}

}  // namespace

ClockKind clock_in(std::string_view before, Timestamp served_before, std::string_view after,
                   Timestamp served_after, std::chrono::seconds longest_lag) {
  static const RE2 kTime{R"(\d:\d\d|20\d\d|\d{10}|\d[./-]\d\d?[./-]\d)"};
  constexpr std::size_t kLongestText = 300;
  if (std::max(before.size(), after.size()) > kLongestText ||
      !RE2::PartialMatch(re2::StringPiece{after.data(), after.size()}, kTime))
    return ClockKind::none;
  const auto was = clock_words(before);
  const auto now = clock_words(after);
  auto best = ClockKind::none;
  for (std::chrono::minutes zone = -12h; zone <= 14h && was.size() == now.size(); zone += 30min) {
    const auto new_fields = fields_in(now, served_after, zone, longest_lag);
    const auto old_fields = fields_in(was, served_before, zone, longest_lag);
    auto kind = ClockKind::none;
    for (std::size_t i = 0; i < now.size(); ++i) {
      const auto own =
          (old_fields[i] & new_fields[i]) == 0
              ? ClockKind::none
              : std::min(clock_around(now, new_fields, i), clock_around(was, old_fields, i));
      kind = std::max(kind, own);
      if (own != ClockKind::none || was[i] == now[i]) continue;
      kind = ClockKind::none;
      break;
    }
    best = std::max(best, kind);
    if (best == ClockKind::time) break;
  }
  return best;
}

}  // namespace sitekeep::report
