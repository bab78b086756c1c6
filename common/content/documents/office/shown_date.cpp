#include "common/content/documents/office/shown_date.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <ranges>
#include <span>

namespace sitekeep::content {
namespace {

constexpr std::int64_t kSecondsOfDay = 86'400;

/// "m" is the minute after an hour or before a second, and otherwise the month.
bool means_minutes(std::span<const FormatToken> tokens, std::size_t at) {
  const auto unit = [](const FormatToken& token) {
    return token.kind == FormatToken::kElapsed ? token.text.front() : token.kind;
  };
  const auto is_field = [&](const FormatToken& token) {
    return std::string_view{"ymdhs"}.find(unit(token)) != std::string_view::npos;
  };
  const auto before = tokens.first(at) | std::views::reverse;
  const auto after = tokens.subspan(at + 1);
  const auto last = std::ranges::find_if(before, is_field);
  const auto next = std::ranges::find_if(after, is_field);
  return tokens[at].text.size() <= 2 && ((last != before.end() && unit(*last) == 'h') ||
                                         (next != after.end() && unit(*next) == 's'));
}

std::string padded(std::int64_t number, std::size_t width) {
  return fmt::format("{:0{}}", number, std::min<std::size_t>(width, 2));
}

std::string shown_day_field(const FormatToken& token, std::chrono::sys_days day, bool is_korean) {
  static constexpr std::array<std::string_view, 12> kMonths{
      "January", "February", "March",     "April",   "May",      "June",
      "July",    "August",   "September", "October", "November", "December"};
  static constexpr std::array<std::string_view, 7> kDays{
      "Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"};
  static constexpr std::array<std::string_view, 7> kKoreanDays{
      "일요일", "월요일", "화요일", "수요일", "목요일", "금요일", "토요일"};
  const std::chrono::year_month_day date{day};
  const auto width = token.text.size();
  const int year{date.year()};
  const unsigned month{date.month()};
  if (token.kind == 'y') return padded(width > 2 ? year : year % 100, 2);
  if (width <= 2) return padded(token.kind == 'm' ? month : unsigned{date.day()}, width);
  if (token.kind == 'm' && is_korean) return fmt::format("{}월", month);
  const auto& days = is_korean || token.kind == 'a' ? kKoreanDays : kDays;
  const auto name =
      token.kind == 'm' ? kMonths.at(month - 1) : days.at(std::chrono::weekday{day}.c_encoding());
  // Three bytes are three Latin letters, or one Korean syllable.
  if (width == 3) return std::string{name.substr(0, 3)};
  return std::string{width == 5 && token.kind == 'm' ? name.substr(0, 1) : name};
}

std::string shown_time_field(const FormatToken& token, std::int64_t seconds,
                             const FormatSection& format) {
  const auto width = token.text.size();
  const auto hour = seconds / 3600 % 24;
  switch (token.kind) {
    case 'h':
      return padded(format.has("P") ? (hour + 11) % 12 + 1 : hour, width);
    case 'm':
      return padded(seconds / 60 % 60, width);
    case 's':
      return padded(seconds % 60, width);
    case FormatToken::kElapsed:
      if (token.text.front() == 's') return padded(seconds, width);
      return padded(seconds / (token.text.front() == 'h' ? 3600 : 60), width);
    case FormatToken::kHalfOfDay:
      if (format.is_korean) return hour < 12 ? "오전" : "오후";
      if (width == 3) return token.text.substr(hour < 12 ? 0 : 2, 1);
      return hour < 12 ? "AM" : "PM";
    default:
      return token.text;
  }
}

}  // namespace

std::optional<std::string> shown_date(double serial, const FormatSection& format,
                                      bool counts_from_1904) {
  using namespace std::chrono;
  constexpr double kYear10000 = 2'958'466;
  if (serial < 0 || serial >= kYear10000) return std::nullopt;
  const auto& tokens = format.tokens;
  const auto decimals =
      std::min<std::ptrdiff_t>(std::ranges::count(tokens, '0', &FormatToken::kind), 3);
  const auto scale = std::llround(std::pow(10, decimals));
  const auto ticks = std::llround(serial * static_cast<double>(kSecondsOfDay * scale));
  const auto whole_seconds = ticks / scale;
  const auto count = whole_seconds / kSecondsOfDay;
  // Day 60 is 29 February 1900, which did not exist.
  const auto day = counts_from_1904
                       ? sys_days{1904y / 1 / 1} + days{count}
                       : sys_days{1899y / 12 / 30} + days{count + (count < 60 ? 1 : 0)};
  auto fraction = fmt::format("{:0{}}", ticks % scale, std::max<std::ptrdiff_t>(decimals, 1));
  std::string shown;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const auto& token = tokens[at];
    if (token.kind == '0') {
      shown += fraction.substr(0, 1);
      fraction.erase(0, 1);
    } else if (token.kind == 'y' || token.kind == 'd' || token.kind == 'a' ||
               (token.kind == 'm' && !means_minutes(tokens, at))) {
      shown += shown_day_field(token, day, format.is_korean);
    } else {
      shown += shown_time_field(token, whole_seconds, format);
    }
  }
  return shown;
}

}  // namespace sitekeep::content
