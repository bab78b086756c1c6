#include "report/words/recorded_text.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <list>

#include "common/base/text.hpp"
#include "report/words/display.hpp"

namespace sitekeep::report {
namespace {

constexpr std::size_t kMostPlaceholders = 4;
using PlaceholderTexts = std::array<std::string, kMostPlaceholders>;

std::string_view expression_for_value(std::string_view name) {
  if (name == "cause") return "(.+)";
  if (name == "url") return R"((\S+?))";
  return R"(((?:[^.;]|[.;]\S)+?))";  // It may have spaces, but ends with its sentence.
}

/// An English message, as an expression that matches it as a sentence or as a phrase.
struct SentencePattern {
  SentencePattern(std::string message_key, std::string_view english)
      : key{std::move(message_key)}, expression{expression_for(trim(english, "."))} {}

  std::string expression_for(std::string_view english) {
    std::string text = "(?i)";
    for (std::size_t count = 0; !english.empty(); ++count) {
      const auto open = std::min(english.find('{'), english.size());
      text += RE2::QuoteMeta(std::string{english.substr(0, open)});
      fixed_size += open;
      if (open == english.size()) break;
      const auto close = english.find('}');
      names.at(count) = english.substr(open + 1, close - open - 1);
      text += expression_for_value(names.at(count));
      english.remove_prefix(close + 1);
    }
    return text + R"(\.?)";
  }

  std::string key;
  PlaceholderTexts names;
  std::size_t fixed_size = 0;
  RE2 expression;
};

/// The most particular first.
std::list<SentencePattern> sentence_patterns() {
  std::list<SentencePattern> patterns;
  const Words english{"en"};
  for (const auto& [key, message] : english.all()) {
    if (key.starts_with("said_")) patterns.emplace_back(key, message);
  }
  for (int number = 1; number <= static_cast<int>(Reason::unknown); ++number) {
    const auto reason = static_cast<Reason>(number);
    patterns.emplace_back("reason_" + std::string{to_string(reason)}, meaning_of(reason));
  }
  patterns.sort(
      [](const auto& one, const auto& other) { return one.fixed_size > other.fixed_size; });
  return patterns;
}

/// Empty if no pattern matches all of the text.
std::string translated_whole(const std::string& text, const Words& words) {
  static const auto kPatterns = sentence_patterns();
  for (const auto& pattern : kPatterns) {
    std::array<re2::StringPiece, kMostPlaceholders + 1> groups;
    if (!pattern.expression.Match(text, 0, text.size(), RE2::ANCHOR_BOTH, groups.data(),
                                  static_cast<int>(groups.size())))
      continue;
    const auto& names = pattern.names;
    PlaceholderTexts values;
    for (std::size_t at = 0; at < values.size(); ++at) {
      values.at(at) = std::string{groups.at(at + 1)};
      if (names.at(at) == "cause") values.at(at) = translated(values.at(at), words);
    }
    return words.say(pattern.key, {{names[0], values[0]},
                                   {names[1], values[1]},
                                   {names[2], values[2]},
                                   {names[3], values[3]}}) +
           (pattern.key.starts_with("reason_") ? "." : "");
  }
  return {};
}

}  // namespace

std::string translated(std::string_view message, const Words& words) {
  constexpr std::size_t kLongest = 20'000;  // Twice the longest address, and some.
  if (words.say("language") == "en" || message.size() > kLongest) return std::string{message};
  std::string result;
  while (!message.empty()) {
    if (const auto rest = translated_whole(std::string{message}, words); !rest.empty())
      return result + rest;
    const auto end = std::min(message.find(". "), message.find("; "));
    if (end == std::string_view::npos) break;
    const auto sentence = translated_whole(std::string{message.substr(0, end)}, words);
    result.append(sentence.empty() ? message.substr(0, end + 1) : sentence) += ' ';
    message.remove_prefix(end + 2);
  }
  return result.append(message);
}

std::string for_reader(std::string_view message, const Words& words) {
  return translated(without_advice(message), words);
}

std::string note_on_carrying(const storage::ManifestEntry& entry, const Words& words) {
  if (!is_carried_redirect(entry)) return {};
  return words.say("row_not_asked", {{"time", readable_time(entry.fetched_at)}});
}

std::string where_it_leads(const storage::ManifestEntry& redirect, const Words& words) {
  const auto text = words.say("row_leads_to", {{"url", readable_url(redirect.location)}});
  return is_carried_redirect(redirect) ? text + " · " + note_on_carrying(redirect, words) : text;
}

}  // namespace sitekeep::report
