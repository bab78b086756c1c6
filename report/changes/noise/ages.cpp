#include "report/changes/noise/ages.hpp"

#include <re2/re2.h>

#include <array>
#include <charconv>
#include <vector>

#include "common/base/text.hpp"

namespace sitekeep::report {
namespace {

using std::chrono::seconds;

struct Age {
  std::size_t begin = 0;
  std::size_t end = 0;
  seconds length{};
  seconds unit{};
};

seconds unit_named(const std::string& name) {
  using namespace std::chrono;  // NOLINT(google-build-using-namespace)
  static constexpr std::array<std::pair<std::string_view, seconds>, 21> kUnits{
      {{"mo", months{1}},    {"개월", months{1}},    {"달", months{1}},  {"s", seconds{1}},
       {"초", seconds{1}},   {"m", minutes{1}},      {"분", minutes{1}}, {"just", minutes{1}},
       {"방금", minutes{1}}, {"h", hours{1}},        {"시간", hours{1}}, {"d", days{1}},
       {"일", days{1}},      {"yesterday", days{1}}, {"어제", days{1}},  {"하루", days{1}},
       {"w", weeks{1}},      {"주", weeks{1}},       {"y", years{1}},    {"년", years{1}},
       {"", seconds{1}}}};
  return std::ranges::find_if(kUnits,
                              [&](const auto& unit) { return name.starts_with(unit.first); })
      ->second;
}

/// Those that begin in the first `size` bytes, cut to them.
std::vector<Age> ages_in(const std::string& text, std::size_t size) {
  static const RE2 kAge{
      R"((?i)\b(?:(?:about|over|almost|less than|more than|half) )?(\d{1,4}|an?|one|a few) ?)"
      R"((seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|months?|years?|mo|[smhdwy])\s+ago\b)"
      R"(|(?:약 )?(\d{1,4}|한|몇) ?(초|분|시간|일|주일|주|개월|달|년) ?전)"
      R"(|\b(just now|yesterday)\b|(방금(?: 전)?|어제|하루 전))"};
  std::vector<Age> ages;
  std::array<re2::StringPiece, 7> groups;
  for (std::size_t at = 0;
       kAge.Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), groups.size());) {
    const auto begin = static_cast<std::size_t>(groups[0].data() - text.data());
    if (begin >= size) break;
    at = begin + groups[0].size();
    const auto count = groups[1].as_string() + groups[3].as_string();
    const auto unit = unit_named(to_lower(groups[2].as_string() + groups[4].as_string() +
                                          groups[5].as_string() + groups[6].as_string()));
    int number = 1;
    std::from_chars(count.data(), count.data() + count.size(), number);
    ages.push_back({begin, std::min(at, size), number * unit, unit});
  }
  return ages;
}

/// Sites round in many ways, and may serve a page from a cache for a day.
bool has_aged(const Age& was, const Age& now, seconds passed) {
  return now.length + now.unit > was.length &&
         now.length - now.unit / 2 <= was.length + was.unit + passed + std::chrono::days{1};
}

}  // namespace

std::string with_ages_of(std::string_view before, std::string_view after, std::string_view next,
                         seconds passed) {
  const auto following = " " + std::string{trim(next).substr(0, 20)};
  const auto old_ages = ages_in(std::string{before} + following, before.size());
  if (old_ages.empty()) return std::string{before};
  const auto new_ages = ages_in(std::string{after} + following, after.size());
  std::string aged;
  std::size_t copied = 0;
  for (std::size_t i = 0; old_ages.size() == new_ages.size() && i < old_ages.size(); ++i) {
    const auto& [was, now] = std::pair{old_ages[i], new_ages[i]};
    if (!has_aged(was, now, passed)) continue;
    aged.append(before.substr(copied, was.begin - copied));
    aged.append(after.substr(now.begin, now.end - now.begin));
    copied = was.end;
  }
  return aged.append(before.substr(copied));
}

}  // namespace sitekeep::report
