#include "report/changes/noise/ages.hpp"

#include <re2/re2.h>

#include <array>
#include <charconv>
#include <vector>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::report {
namespace {

using std::chrono::seconds;

struct Age {
  std::size_t begin = 0;
  std::size_t end = 0;
  seconds length{};
  seconds unit{};
  bool counts_down = false;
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

bool has_match(std::string_view text, const RE2& pattern) {
  return RE2::PartialMatch(re2::StringPiece{text.data(), text.size()}, pattern);
}

/// Whether an age dates something, and is no term such as "cancel up to 3 days before". `head` and
/// `tail` stand around it in its element, and `rest` is all that follows.
bool is_stamp(std::string_view head, std::string_view age, std::string_view tail,
              std::string_view rest) {
  static const RE2 kLimit{R"((?i)\b(than|to|least|most|within|since|until|before|after|from) *$)"};
  static const RE2 kSentenceGoesOn{R"(^ +[a-z])"};
  static const RE2 kCredit{R"(^ +(by|in|on|at|via|from)\b)"};
  if (web::ascii::all_ascii(age)) {
    return !has_match(head, kLimit) &&
           (!has_match(tail, kSentenceGoesOn) || has_match(tail, kCredit));
  }
  // 전 means both "ago" and "before".
  static const RE2 kKoreanLimit{R"(^ *(까지|부터|이내|이후|이전))"};
  static const RE2 kKoreanStamp{"작성|수정|등록|게시|업데이트|갱신|편집"};
  static const RE2 kWordBefore{R"([\pL:] *$)"};
  static const RE2 kWordAfter{R"(^ *\pL)"};
  return !has_match(rest, kKoreanLimit) &&
         (has_match(head, kKoreanStamp) || has_match(tail, kKoreanStamp) ||
          (!has_match(head, kWordBefore) && !has_match(tail, kWordAfter)));
}

/// Those that begin in the first `size` bytes, cut to them.
std::vector<Age> ages_in(const std::string& text, std::size_t size) {
  static const RE2 kAge{
      R"((?i)\b(?:(?:about|over|almost|less than|half) )?(\d{1,4}|an?|one|a few) ?)"
      R"((seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|months?|years?|mo|[smhdwy])\s+ago\b)"
      R"(|(?:약 )?(\d{1,4}|한|몇) ?(초|분|시간|일|주일|주|개월|달|년) ?전)"
      R"(|\b(just now|yesterday)\b|(방금(?: 전)?|어제|하루 전))"
      R"(|\bD-(\d{1,4})\b|\b(\d{1,4})(?: days? (?:left|remaining|to go)\b|일 남))"};
  constexpr std::size_t kContext = 60;
  std::vector<Age> ages;
  std::array<re2::StringPiece, 9> groups;
  for (std::size_t at = 0;
       kAge.Match(text, at, text.size(), RE2::UNANCHORED, groups.data(), groups.size());) {
    const auto begin = static_cast<std::size_t>(groups[0].data() - text.data());
    if (begin >= size) break;
    at = begin + groups[0].size();
    const auto days_left = groups[7].as_string() + groups[8].as_string();
    const auto count = groups[1].as_string() + groups[3].as_string() + days_left;
    const auto unit = unit_named(to_lower(groups[2].as_string() + groups[4].as_string() +
                                          groups[5].as_string() + groups[6].as_string()) +
                                 (days_left.empty() ? "" : "d"));
    int number = 1;
    std::from_chars(count.data(), count.data() + count.size(), number);
    const std::string_view all = text;
    const auto head = all.substr(0, begin).substr(begin - std::min(begin, kContext));
    const auto rest = all.substr(at, kContext);
    const auto end = std::min(at, size);
    if (!days_left.empty() ||
        is_stamp(head, all.substr(begin, at - begin), rest.substr(0, size - end), rest))
      ages.push_back({begin, end, number * unit, unit, !days_left.empty()});
  }
  return ages;
}

/// Sites round in many ways, and may serve a page from a cache for a day.
bool has_aged(const Age& was, const Age& now, seconds passed) {
  if (was.counts_down || now.counts_down) {
    const auto fall = was.length - now.length;
    return was.counts_down == now.counts_down && fall > seconds{} &&
           std::chrono::abs(fall - passed) <= std::chrono::hours{12};
  }
  return now.length + now.unit > was.length + passed / 2 &&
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
