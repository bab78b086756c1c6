#include "report/search/query_doubts.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <span>

#include "common/base/text.hpp"
#include "report/search/query.hpp"

namespace sitekeep::report {
namespace {

/// The pattern's second group is the doubtful part, and `instead` replaces it.
struct Respelling {
  const char* message;
  RE2 pattern;
  const char* instead;
};

/// Stands for a phrase in quotes or an address, whose words and marks are meant as they are.
constexpr char kVerbatimPiece = '\x01';

std::span<const Respelling> respellings_of_operators() {
  static const std::array<Respelling, 10> kRules{
      {{"search_doubt_minus", {R"((^| )(-)([\d\p{Sc}]))"}, ""},
       {"search_doubt_word", {R"((\S )(or|Or|and/or|AND/OR|또는|혹은)( \S))"}, "OR"},
       {"search_doubt_word", {R"((\S )((?:and|And|AND|NEAR(?:/\d+)?|그리고) )(\S))"}, ""},
       {"search_doubt_word", {R"((\S )((?:but |BUT )?(?:not|Not|NOT) )([^ -]))"}, "-"},
       {"search_doubt_word", {R"((^)(NOT )([^ -]))"}, "-"},
       {"search_doubt_mark", {R"(([^ |])( ?\|+ ?)([^ |]))"}, " OR "},
       {"search_doubt_mark", {R"(([^ ,;])( ?[,;] )(?:OR )?(\S))"}, " OR "},
       {"search_doubt_mark", {R"((\p{L}{2})([,;/])(\p{L}{2}))"}, " OR "},
       {"search_doubt_mark", {R"((\p{L}{3})([&+])(\p{L}{3}))"}, " "},
       {"search_doubt_mark", {R"(( )([–—−!]|- |\(-)([\p{L}\x01]))"}, "-"}}};
  return kRules;
}

std::span<const Respelling> respellings_of_signs() {
  static const std::array<Respelling, 2> kRules{
      {{"search_doubt_sign", {R"(([\p{L}\d])([\p{Sc}%])([\p{L}\d]))"}, " "},
       {"search_doubt_sign", {R"(()([\p{Sc}%])())"}, ""}}};
  return kRules;
}

void add_doubt(QueryDoubts& doubts, const QueryDoubts::Cause& cause) {
  if (std::ranges::count(doubts.causes, cause) == 0) doubts.causes.push_back(cause);
}

/// Returns whether any rule applied.
bool respell_query(std::string& text, std::span<const Respelling> rules, QueryDoubts& doubts) {
  bool has_applied = false;
  for (const auto& [message, pattern, instead] : rules) {
    for (std::string before, part; RE2::PartialMatch(text, pattern, &before, &part);) {
      add_doubt(doubts, {message, std::string{trim(part)}});
      RE2::Replace(&text, pattern, fmt::format(R"(\1{}\3)", instead));
      has_applied = true;
    }
  }
  return has_applied;
}

/// Whether it needs OR or a minus to apply to more than the one term next to it.
bool needs_grouping(std::string_view text) {
  static const RE2 kGroup{R"(\|-|(?:^| )-[^ |]+\||(?:^| )-[(\['‘][^ )\]'’]* )"
                          R"(|\|[(\['‘][^)\]'’]* |[(\['‘][^)\]'’]* [^)\]'’]*[)\]'’]\|)"};
  return RE2::PartialMatch(replace_all(text, " OR ", "|"), kGroup);
}

}  // namespace

QueryDoubts doubts_in_query(std::string_view typed) {
  static const RE2 kSpaces{R"([\x00-\x20\p{Z}]+)"};
  static const RE2 kPiece{R"((["“”„«»][^"“”„«»]*["“”„«»]?)|([^ "“”„«»]+| ))"};
  static const RE2 kAddress{R"(^["“<]?/[^ ]|://|\.\p{L}{2,}/|\?\w+=)"};
  static const RE2 kWildcard{R"(\* *[\p{L}\d]|\p{L}\?+\p{L}|[a-z]~\d?$)"};
  auto text = valid_utf8(typed);
  RE2::GlobalReplace(&text, kSpaces, " ");
  text = std::string{trim(text)};
  QueryDoubts doubts;
  std::string outline;
  std::vector<std::string> verbatim;
  bool has_wildcard = false;
  re2::StringPiece rest{text};
  for (std::string quoted, bare; RE2::Consume(&rest, kPiece, &quoted, &bare);) {
    auto piece = quoted + bare;
    const bool is_address = RE2::PartialMatch(piece, kAddress);
    has_wildcard |= !is_address && RE2::PartialMatch(piece, kWildcard);
    if (is_address || !quoted.empty()) {
      if (!is_address) respell_query(piece, respellings_of_signs(), doubts);
      verbatim.push_back(std::move(piece));
      outline += kVerbatimPiece;
    } else if (piece != "AND" || outline.empty() || !has_small_letters(text)) {
      outline += piece;
    }
  }
  RE2::GlobalReplace(&outline, " +", " ");
  doubts.is_unclear = respell_query(outline, respellings_of_operators(), doubts);
  doubts.is_unclear |= respell_query(outline, respellings_of_signs(), doubts);
  const bool has_group = needs_grouping(outline);
  if (has_wildcard) add_doubt(doubts, {"search_doubt_wildcard", ""});
  if (has_group) add_doubt(doubts, {"search_doubt_group", ""});
  doubts.is_unclear |= has_wildcard || has_group;
  if (doubts.causes.empty() || has_wildcard || has_group) return doubts;

  std::string respelled;
  auto next = verbatim.begin();
  for (const char byte : outline)
    respelled += byte == kVerbatimPiece ? *next++ : std::string(1, byte);
  RE2::GlobalReplace(&respelled, " +", " ");
  if (respelled.size() <= kLongestQuery && !Query{respelled}.empty())
    doubts.respelled = trim(respelled);
  return doubts;
}

std::string with_any_endings(std::string_view typed) {
  static const RE2 kEnding{R"((\p{L}{3,}?|\d[.,]\d)[sS]?$)"};
  const auto written = [](const std::string& text) {
    static const RE2 kPlainWord{R"([^-\s\pZ][^\s\pZ]*)"};
    return RE2::FullMatch(text, kPlainWord) && text != "OR" ? text : fmt::format("\"{}\"", text);
  };
  const Query query{typed};
  std::vector<std::string> pieces;
  bool has_changed = false;
  for (const auto& choices : query.wanted()) {
    for (const auto& term : choices) {
      if (&term != &choices.front()) pieces.emplace_back("OR");
      auto text = term.typed;
      if (!term.words.back().is_prefix) has_changed |= RE2::Replace(&text, kEnding, R"(\1*)");
      pieces.push_back(written(text));
    }
  }
  for (const auto& term : query.unwanted())
    pieces.push_back(fmt::format("-{}", written(term.typed)));
  const auto respelled = fmt::to_string(fmt::join(pieces, " "));
  return has_changed && respelled.size() <= kLongestQuery ? respelled : "";
}

}  // namespace sitekeep::report
