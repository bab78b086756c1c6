#include "cli/input/typed_date.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <array>
#include <ctime>
#include <optional>
#include <stdexcept>

#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

namespace chrono = std::chrono;

constexpr std::array<std::string_view, 12> kMonthNames{
    "January", "February", "March",     "April",   "May",      "June",
    "July",    "August",   "September", "October", "November", "December"};

constexpr std::array<std::pair<std::string_view, int>, 16> kZoneHours{{{"z", 0},
                                                                       {"utc", 0},
                                                                       {"gmt", 0},
                                                                       {"kst", 9},
                                                                       {"jst", 9},
                                                                       {"cet", 1},
                                                                       {"cest", 2},
                                                                       {"eet", 2},
                                                                       {"eest", 3},
                                                                       {"est", -5},
                                                                       {"edt", -4},
                                                                       {"cdt", -5},
                                                                       {"mst", -7},
                                                                       {"mdt", -6},
                                                                       {"pst", -8},
                                                                       {"pdt", -7}}};

/// Takes the zone, then the time, out of the text, and reads the rest as a day.
class DateReader {
 public:
  DateReader(std::string_view typed, Timestamp now, bool to_start)
      : typed_{trim(typed)}, text_{to_lower(typed)}, now_{now}, to_start_{to_start} {}

  Timestamp read() {
    respell();
    if (text_ == "now") return now_;
    take_zone();
    const auto time = take_time();
    rewrite(R"([\s,()]+)", " ");
    text_ = std::string{trim(text_, " .")};
    const auto day = read_day(time.has_value());
    if (!day.ok()) fail("is not a day of the calendar");
    const auto wall =
        chrono::sys_days{day} +
        time.value_or(to_start_ ? chrono::seconds{0} : chrono::days{1} - chrono::seconds{1});
    return offset_ ? wall - *offset_ : from_local(wall);
  }

 private:
  void rewrite(const char* pattern, const char* replacement) {
    RE2::GlobalReplace(&text_, RE2{pattern}, replacement);
  }

  /// Removes the first match, if there is one.
  template <typename... Groups>
  bool take(const char* pattern, Groups*... groups) {
    const RE2 compiled{pattern};
    return RE2::PartialMatch(text_, compiled, groups...) && RE2::Replace(&text_, compiled, " ");
  }

  void respell() {
    for (int digit = 0; digit < 10; ++digit) {
      rewrite(fmt::format(R"(\x{{FF1{}}})", digit).c_str(), std::to_string(digit).c_str());
    }
    rewrite(R"([\s\pZ\p{Cf}"'“”‘’]+)", " ");
    rewrite(R"([\p{Pd}−])", "-");
    rewrite("／", "/");
    rewrite("：", ":");
    text_ = std::string{trim(text_)};
    rewrite(R"(^(\d{4})(\d\d)(\d\d)t?(\d\d)(\d\d)(\d\d))", R"(\1-\2-\3 \4:\5:\6)");
    rewrite(R"(^(\d{4})(\d\d)(\d\d)\b)", R"(\1-\2-\3)");
    rewrite(R"((\d)t(\d))", R"(\1 \2)");
    rewrite(R"((\d)z$)", R"(\1 z)");
    rewrite(R"(([ap])\.m\.)", R"(\1m)");
    rewrite(R"((\d)(?:st|nd|rd|th)\b)", R"(\1)");
    rewrite(R"(\b(?:at|of|(?:mon|tues?|wed|wednes|thu|thurs?|fri|sat|satur|sun)(?:day)?)\b)", " ");
    rewrite(R"([월화수목금토일]요일|\([월화수목금토일月火水木金土日]\))", " ");
    rewrite(R"((\d) ?[년年월月] ?)", R"(\1.)");
    rewrite(R"((\d) ?[일日])", R"(\1 )");
    rewrite(R"((\d) ?[시時] ?(\d+) ?[분分] ?(\d+) ?[초秒])", R"(\1:\2:\3)");
    rewrite(R"((\d) ?[시時] ?(\d+) ?[분分])", R"(\1:\2)");
    rewrite(R"((\d) ?[시時])", R"(\1:00)");
    rewrite(R"((?:오전|午前) ?([\d:]+))", R"( \1am)");
    rewrite(R"((?:오후|午後) ?([\d:]+))", R"( \1pm)");
    rewrite(R"((^| )(\d\d?) ?([ap]m)\b)", R"( \2:00\3)");
  }

  void take_zone() {
    // Not a bare hyphen before digits, which is part of a date.
    rewrite(R"((:\d\d(?:[.,]\d+)?|[ap]m|utc|gmt)([+-]\d))", R"(\1 \2)");
    std::string name;
    if (take(R"(\b(cst|ist|bst)\b)", &name)) {
      fail("is ambiguous: several zones have that name. Give an offset, as +09:00");
    }
    for (const auto& [zone, hours] : kZoneHours) {
      if (take(fmt::format(R"(\b{}\b)", zone).c_str())) offset_ = chrono::hours{hours};
    }
    std::string sign;
    std::string minutes;
    int hours = 0;
    if (take(R"( ([+-])(\d\d?)(?::?([0-5]\d))?\b)", &sign, &hours, &minutes)) {
      if (hours > 14) fail("has an offset from UTC of more than 14 hours");
      offset_ = (sign == "-" ? -1 : 1) * chrono::minutes{hours * 60 + std::stoi("0" + minutes)};
    }
  }

  std::optional<chrono::seconds> take_time() {
    int hour = 0;
    int minute = 0;
    std::string seconds;
    std::string half;
    if (!take(R"(\b(\d\d?):(\d\d?)(?::(\d\d?)(?:[.,]\d+)?)? ?([ap]m)?\b)", &hour, &minute, &seconds,
              &half)) {
      return std::nullopt;
    }
    const int second = seconds.empty() && !to_start_ ? 59 : std::stoi("0" + seconds);
    if (hour > (half.empty() ? 23 : 12) || minute > 59 || second > 59)
      fail("has no such time of day");
    if (!half.empty()) hour = hour % 12 + (half == "pm" ? 12 : 0);
    return chrono::seconds{(hour * 60 + minute) * 60 + second};
  }

  chrono::year_month_day read_day(bool has_time) {
    const auto is = [&](const char* pattern, auto*... groups) {
      return RE2::FullMatch(text_, pattern, groups...);
    };
    int year = 0;
    unsigned month = 0;
    unsigned day = 0;
    std::string name;
    if (is("today|오늘|今日") || (text_.empty() && has_time)) return today();
    if (is("yesterday|어제|昨日")) return today() - chrono::days{1};
    if (int count = 0; is(R"((\d{1,4}) (day|week)s? ago)", &count, &name)) {
      return today() - chrono::days{count * (name == "week" ? 7 : 1)};
    }
    if (is(R"((\d\d?)[-/. ]+(\d\d?)[-/. ]+(\d{4}))", &day, &month, &year)) {
      if (day != month && day > 0 && day <= 12 && month > 0 && month <= 12) {
        fail(
            fmt::format("is ambiguous: it may be {0} {3} or {1} {4}. Write {2}-{1:02}-{0:02} or "
                        "{2}-{0:02}-{1:02}",
                        day, month, year, kMonthNames.at(month - 1), kMonthNames.at(day - 1)));
      }
      if (month > 12) std::swap(day, month);
    } else if (is(R"((\d\d?)[-/. ]*([a-z]+)[-/. ]*(\d{4}))", &day, &name, &year) ||
               is(R"(([a-z]+)[-/. ]*(\d\d?)[-/. ]+(\d{4}))", &name, &day, &year) ||
               is(R"((\d{4})[-/. ]*([a-z]+)[-/. ]*(\d\d?))", &year, &name, &day)) {
      month = month_number(name);
    } else if (!is(R"((\d{4})[-/. ]+(\d\d?)[-/. ]+(\d\d?))", &year, &month, &day)) {
      if (is(R"(\d\d?[-/. ]+\d\d?(?:[-/. ]+\d\d)?|\d\d? [a-z]+|[a-z]+ \d\d?)")) {
        fail("is ambiguous without a year of four digits. Write it as 2026-12-25");
      }
      if (has_time) fail_unknown();
      return day_of_period();
    }
    return chrono::year{year} / chrono::month{month} / chrono::day{day};
  }

  chrono::year_month_day day_of_period() const {
    int year = 0;
    unsigned month = to_start_ ? 1 : 12;
    std::string name;
    if (RE2::FullMatch(text_, R"(([a-z]+)[-/. ]+(\d{4}))", &name, &year)) {
      month = month_number(name);
    } else if (!RE2::FullMatch(text_, R"((\d{4}))", &year) &&
               !RE2::FullMatch(text_, R"((\d{4})[-/. ]+(\d\d?))", &year, &month)) {
      fail_unknown();
    }
    if (month < 1 || month > 12) fail("is not a month of the calendar");
    if (to_start_) return chrono::year{year} / chrono::month{month} / 1;
    return chrono::year{year} / chrono::month{month} / chrono::last;
  }

  unsigned month_number(const std::string& name) const {
    for (unsigned i = 0; i < kMonthNames.size(); ++i) {
      if (name.size() >= 3 && to_lower(kMonthNames.at(i)).starts_with(name)) return i + 1;
    }
    fail_unknown();
  }

  chrono::sys_days today() const {
    const auto seconds = static_cast<std::time_t>(now_.time_since_epoch().count());
    std::tm local{};
    if (!localtime_r(&seconds, &local)) fail("is out of range");
    return chrono::floor<chrono::days>(now_ + offset_.value_or(chrono::seconds{local.tm_gmtoff}));
  }

  Timestamp from_local(Timestamp wall) const {
    const auto seconds = static_cast<std::time_t>(wall.time_since_epoch().count());
    std::tm fields{};
    if (!gmtime_r(&seconds, &fields)) fail("is out of range");
    fields.tm_isdst = -1;
    return Timestamp{chrono::seconds{std::mktime(&fields)}};
  }

  [[noreturn]] void fail_unknown() const {
    fail(
        "is not a date that sitekeep can read. Write it as 2026-12-25, or 2026-12-25 14:30 +09:00");
  }
  [[noreturn]] void fail(std::string_view flaw) const {
    throw std::invalid_argument{fmt::format("'{}' {}", typed_, flaw)};
  }

  std::string_view typed_;
  std::string text_;
  Timestamp now_;
  bool to_start_;  ///< The first second of a period, not the last.
  std::optional<chrono::seconds> offset_;
};

}  // namespace

Timestamp parse_typed_date(std::string_view typed, Timestamp now) {
  return DateReader{typed, now, false}.read();
}

Timestamp parse_period_start(std::string_view typed, Timestamp now) {
  return DateReader{typed, now, true}.read();
}

}  // namespace sitekeep::cli
