#include "crawler/rules/holdings.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "common/web/text/ascii.hpp"

namespace sitekeep::crawl {
namespace {

constexpr std::hash<std::string_view> kHash;
constexpr std::size_t kMostWordsInNoise = 30;

bool has_digit(std::string_view text) { return web::ascii::kDigits.find(text) < text.size(); }

std::string without_ages(std::string line) {
  static const RE2 kAge{R"((?i)(less than |about )?\b(\d+|an?) )"
                        R"((sec|second|min|minute|hour)s? ago|\d+ ?(초|분|시간) 전)"};
  if (line.find(" ago") != std::string::npos || line.find(" 전") != std::string::npos)
    RE2::GlobalReplace(&line, kAge, "(age)");
  return line;
}

/// Without a time of day that is the present one in some time zone.
std::string without_present_time(std::string line, int minute) {
  static const RE2 kTime{R"(\d?\d:(\d\d)(?::\d\d)?)"};
  int shown = 0;
  if (minute >= 0 && line.find(':') != std::string::npos &&
      RE2::PartialMatch(line, kTime, &shown) && (shown - minute + 61) % 30 <= 2)
    RE2::Replace(&line, kTime, "(now)");
  return line;
}

std::size_t print_without(std::vector<std::string_view> words, std::size_t index) {
  words[index] = "\n";
  return kHash(fmt::to_string(fmt::join(words, " ")));
}

}  // namespace

void Holdings::add(const Blocks& blocks, bool has_plain_address) {
  for (const auto& line : blocks.lines) {
    const auto ageless = without_ages(line);
    if (!lines_.insert(kHash(ageless)).second) continue;
    if (has_plain_address) lines_.insert(kHash(without_present_time(ageless, blocks.minute)));
    if (has_digit(line)) lines_.insert(kHash(without_dates(line)));
    for (const auto word : words_in(line)) words_.insert(kHash(web::ascii::lowered(word)));
  }
  wholes_.insert(print_of(blocks));
}

void Holdings::add_bytes(const std::string& sha256) { wholes_.insert(kHash(sha256)); }

bool Holdings::has_bytes(const std::string& sha256) const {
  return wholes_.contains(kHash(sha256));
}

bool Holdings::learn_noise(const Blocks& first, const Blocks& second) {
  const auto only_in = [](const Blocks& one, const Blocks& other) {
    std::vector<std::string_view> lines;
    std::ranges::set_difference(one.lines, other.lines, std::back_inserter(lines));
    return lines;
  };
  std::unordered_set<std::string_view> repeated;
  for (const auto line : only_in(second, first)) {
    for (const auto word : words_in(line)) repeated.insert(word);
  }
  for (const auto line : only_in(first, second)) {
    const auto words = words_in(line);
    const auto varies = [&](std::string_view word) { return !repeated.contains(word); };
    std::vector<std::string> steady;
    for (const auto word : words) {
      if (!varies(word)) steady.emplace_back(word);
    }
    noise_.emplace(kHash(line), steady);
    // A timer may give one value twice. A bare number is no sign of the place, though.
    const auto varying = std::ranges::find_if(words, varies);
    if (!steady.empty() && steady.size() + 1 == words.size() && has_digit(*varying))
      noise_.emplace(print_without(words, static_cast<std::size_t>(varying - words.begin())),
                     steady);
  }
  return first.lines != second.lines;
}

std::vector<std::string_view> Holdings::news_in(const Blocks& blocks) const {
  std::vector<std::string_view> news;
  for (const auto& line : blocks.lines) {
    if (!lines_.contains(print_of(line, blocks.minute)) && !is_noise(line)) news.emplace_back(line);
  }
  return news;
}

bool Holdings::has_undated(const std::string& line) const { return lines_.contains(kHash(line)); }

bool Holdings::has_as_a_whole(const Blocks& blocks) const {
  return wholes_.contains(print_of(blocks));
}

bool Holdings::are_captions(const std::vector<std::string_view>& lines,
                            const CarriedQuery& query) const {
  constexpr std::size_t kMostCaptions = 3;
  static const RE2 kCount{R"(\d{1,5}([-–/]\d{1,5})*\pL?)"};
  static const RE2 kMoney{R"(\p{Sc}|\d ?원|\b(EUR|USD|GBP|KRW|JPY|CHF|CAD|AUD)\b)"};
  const auto is_caption = [&](std::string_view line) {
    return !RE2::PartialMatch(std::string{line}, kMoney) &&
           std::ranges::all_of(words_in(line), [&](std::string_view word) {
             return has_word(word) || query.has_word(word) ||
                    RE2::FullMatch(std::string{word}, kCount) ||
                    // "1 result" and "2 results"
                    has_word(std::string{word} + 's') ||
                    (word.ends_with('s') && has_word(word.substr(0, word.size() - 1)));
           });
  };
  return lines.size() <= kMostCaptions && std::ranges::all_of(lines, is_caption);
}

bool Holdings::are_retold(const std::vector<std::string_view>& lines) const {
  static const RE2 kAddressOrTime{R"((https?:|tag:|urn:|/).*|[\d:TZ+-]{8,}|\d\d?)"};
  return std::ranges::all_of(lines, [&](std::string_view line) {
    return std::ranges::all_of(words_in(line), [&](std::string_view word) {
      return has_word(word) || RE2::FullMatch(std::string{word}, kAddressOrTime);
    });
  });
}

std::size_t Holdings::print_of(const std::string& line, int minute) const {
  const auto ageless = without_ages(line);
  const auto timeless = kHash(without_present_time(ageless, minute));
  return lines_.contains(timeless) ? timeless : kHash(ageless);
}

std::size_t Holdings::print_of(const Blocks& blocks) const {
  std::size_t sum = 0;
  for (const auto& line : blocks.lines) sum += print_of(line, blocks.minute);
  return sum;
}

bool Holdings::is_noise(std::string_view line) const {
  if (noise_.empty()) return false;
  const auto is_explained = [&](std::size_t print) {
    const auto steady = noise_.find(print);
    return steady != noise_.end() &&
           std::ranges::all_of(steady->second, [&](const auto& word) { return has_word(word); });
  };
  if (is_explained(kHash(line))) return true;
  const auto words = words_in(line);
  for (std::size_t i = 0; i < words.size() && words.size() <= kMostWordsInNoise; ++i) {
    if (has_digit(words[i]) && is_explained(print_without(words, i))) return true;
  }
  return false;
}

bool Holdings::has_word(std::string_view word) const {
  return words_.contains(kHash(web::ascii::lowered(word)));
}

}  // namespace sitekeep::crawl
