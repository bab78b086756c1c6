#include "report/search/query.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <deque>
#include <functional>
#include <span>
#include <stdexcept>

#include "common/base/text.hpp"
#include "common/content/words.hpp"
#include "report/search/amounts.hpp"
#include "storage/derived/search_index.hpp"

namespace sitekeep::report {
namespace {

/// A pair gets the more commas the closer its characters stand. As a prefix, it then finds itself
/// and each pair that stands closer.
std::string_view mark_of(std::optional<content::Joint> joint) {
  if (joint == content::Joint::none) return ",,";
  return joint == content::Joint::space ? "," : "";
}

std::string indexed_word(const content::Word& word) {
  return indexed_number(word.folded).append(mark_of(word.joint));
}

Query::Term term_of(std::string_view text) {
  static const RE2 kOpenEnd{R"(\*[\s)\]},;.'’]*$)"};
  Query::Term term{.typed = std::string{text}};
  auto& words = term.words;
  bool ends_run = false;
  content::each_word(text, [&](const content::Word& word) {
    words.push_back({std::string{word.folded}, word.joint.has_value()});
    // Where a gap was typed, any gap or none will do. Elsewhere, white space may stand.
    if (word.joint == content::Joint::none &&
        text.substr(word.begin, word.end - word.begin).find(' ') == std::string_view::npos)
      words.back().text += mark_of(content::Joint::space);
    ends_run = word.ends_run;
  });
  if (words.empty()) return term;
  // In the text, a particle or another word may follow the last character.
  if (ends_run && words.size() > 1 && words[words.size() - 2].is_prefix) words.pop_back();
  words.back().is_prefix |= ends_run || RE2::PartialMatch(term.typed, kOpenEnd);
  // A word of two characters would be found in the ends of other words: 요금 in 필요 금액.
  if (words.size() == 1 && words.front().text.ends_with(','))
    words.front() = {words.front().text + ','};
  respell_numbers(term);
  return term;
}

/// No word holds a quote.
std::string match_of(const Query::Term& term) {
  std::string match;
  for (const auto& [text, is_prefix] : term.words)
    match += fmt::format(R"({}"{}"{})", match.empty() ? "" : " + ", text, is_prefix ? "*" : "");
  return match;
}

std::string match_of(const std::vector<Query::Term>& choices) {
  std::string match;
  for (const auto& term : choices) match += (match.empty() ? "(" : " OR ") + match_of(term);
  return match + ')';
}

using Place = content::TextSpan;

/// For as long as `visit` returns true.
void each_place(std::string_view text, std::span<const Query::Term> choices,
                const std::function<bool(Place)>& visit) {
  std::size_t longest = 0;
  for (const auto& term : choices) longest = std::max(longest, term.words.size());
  std::deque<std::pair<std::string, std::size_t>> recent;
  bool goes_on = longest > 0;
  content::each_word(text, [&](const content::Word& word) {
    if (!goes_on) return;
    recent.emplace_back(indexed_word(word), word.begin);
    if (recent.size() > longest) recent.pop_front();
    const auto fits = [](const Query::Term::Token& wanted, const auto& met) {
      return wanted.is_prefix ? met.first.starts_with(wanted.text) : met.first == wanted.text;
    };
    for (const auto& [words, typed] : choices) {
      if (words.size() <= recent.size() &&
          std::equal(words.rbegin(), words.rend(), recent.rbegin(), fits))
        goes_on = visit({(recent.end() - std::ssize(words))->second, word.end});
    }
  });
}

std::optional<Place> first_place(std::string_view text, std::span<const Query::Term> choices) {
  std::optional<Place> place;
  each_place(text, choices, [&](Place found) {
    place = found;
    return false;
  });
  return place;
}

Snippet snippet_around(std::string_view text, Place place) {
  static const RE2 kLineEnd{R"(([^\n]{0,70})$)"};
  static const RE2 kLineStart{R"(^([^\n]{0,110}))"};
  static const RE2 kFirstWord{R"(^\S{0,20})"};
  static const RE2 kLastWord{R"(\S{0,20}$)"};
  constexpr std::size_t kReach = 500;
  const auto start = place.begin - std::min(place.begin, kReach);
  Snippet snippet{.match =
                      replace_all(text.substr(place.begin, place.end - place.begin), "\n", " ")};
  RE2::PartialMatch(std::string{text.substr(start, place.begin - start)}, kLineEnd,
                    &snippet.before);
  RE2::PartialMatch(std::string{text.substr(place.end, kReach)}, kLineStart, &snippet.after);
  const auto begin = place.begin - snippet.before.size();
  const auto end = place.end + snippet.after.size();
  if (begin > 0 && text[begin - 1] != '\n') RE2::Replace(&snippet.before, kFirstWord, "…");
  if (end < text.size() && text[end] != '\n') RE2::Replace(&snippet.after, kLastWord, "…");
  return snippet;
}

}  // namespace

std::string indexed_words(std::string_view text) {
  std::string words;
  content::each_word(text,
                     [&](const content::Word& word) { words.append(indexed_word(word)) += ' '; });
  return words;
}

bool has_small_letters(std::string_view query) {
  static const RE2 kSmall{R"([\p{Ll}\p{Lo}])"};
  return RE2::PartialMatch(std::string{query}, kSmall);
}

Query::Query(std::string_view typed) {
  static const RE2 kPiece{R"((-?)(?:["“”„«»]([^"“”„«»]*)["“”„«»]?|([^\s\pZ"“”„«»]+)))"};
  if (typed.size() > kLongestQuery)
    throw std::invalid_argument{"a search takes at most 2,000 bytes"};
  const auto text = valid_utf8(typed);
  re2::StringPiece rest{text};
  std::string row;
  bool is_choice = false;
  for (std::string minus, quoted, bare;
       RE2::FindAndConsume(&rest, kPiece, &minus, &quoted, &bare);) {
    if (bare == "OR" && minus.empty() && !wanted_.empty()) {
      is_choice = true;
      continue;
    }
    if (bare == "AND" && minus.empty() && !wanted_.empty() && has_small_letters(text)) continue;
    auto term = term_of(quoted + bare);
    if (term.words.empty()) continue;
    if (!minus.empty()) {
      unwanted_.push_back(std::move(term));
      continue;
    }
    if (!std::exchange(is_choice, false)) wanted_.emplace_back();
    wanted_.back().push_back(std::move(term));
    row.append(" ").append(quoted).append(bare);
  }
  const auto is_plain = [](const auto& choices) { return choices.size() == 1; };
  if (wanted_.size() > 1 && std::ranges::all_of(wanted_, is_plain)) in_a_row_ = term_of(row);
}

std::string Query::match() const {
  std::string match;
  for (const auto& choices : wanted_) match += (match.empty() ? "" : " AND ") + match_of(choices);
  if (unwanted_.empty()) return match;
  // A framework's data may hold the words of a whole site, and would then rule out every page.
  return fmt::format("({}) NOT {}", match, storage::SearchIndex::outside_data(match_of(unwanted_)));
}

std::string Query::match_in_a_row() const {
  return in_a_row_.words.empty() ? "" : match_of(in_a_row_);
}

bool Query::stands_in(std::string_view text) const {
  const auto has_one = [&](std::span<const Term> choices) {
    return first_place(text, choices).has_value();
  };
  return (in_a_row_.words.empty() ? std::ranges::all_of(wanted_, has_one)
                                  : has_one({&in_a_row_, 1})) &&
         !has_one(unwanted_);
}

std::optional<Snippet> Query::snippet_of(std::string_view text) const {
  auto place = in_a_row_.words.empty() ? std::nullopt : first_place(text, {&in_a_row_, 1});
  for (auto choices = wanted_.begin(); !place && choices != wanted_.end(); ++choices)
    place = first_place(text, *choices);
  return place ? std::optional{snippet_around(text, *place)} : std::nullopt;
}

std::vector<Query::Term> Query::wanted_terms() const {
  std::vector<Term> terms;
  for (const auto& choices : wanted_) terms.insert(terms.end(), choices.begin(), choices.end());
  return terms;
}

std::vector<Place> Query::places_in(std::string_view text) const {
  constexpr std::size_t kMostPlaces = 5000;
  std::vector<Place> places;
  const auto add = [&](Place place) {
    for (; !places.empty() && places.back().end >= place.begin; places.pop_back())
      place.begin = std::min(place.begin, places.back().begin);
    places.push_back(place);
    return places.size() < kMostPlaces;
  };
  if (!in_a_row_.words.empty()) each_place(text, {&in_a_row_, 1}, add);
  if (places.empty()) each_place(text, wanted_terms(), add);
  return places;
}

std::string Query::passages_of(std::string_view text) const {
  const std::string line_ends{'\n', content::kEndOfReading};
  std::string passages;
  std::size_t copied = 0;
  each_place(text, wanted_terms(), [&](Place place) {
    if (place.end <= copied) return true;
    const auto begin = std::max(copied, text.find_last_of(line_ends, place.begin) + 1);
    const auto end = std::min(text.find_first_of(line_ends, place.end), text.size());
    passages.append(text.substr(begin, end - begin)) += '\n';
    copied = end + 1;
    return true;
  });
  return passages;
}

}  // namespace sitekeep::report
