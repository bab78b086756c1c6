#include "report/search/search_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "report/search/query_doubts.hpp"
#include "report/words/display.hpp"

namespace sitekeep::report {
namespace {

std::string any_of_terms(const std::vector<Query::Term>& terms) {
  std::string text;
  for (const auto& term : terms)
    text += fmt::format("{}“{}”", text.empty() ? "" : " OR ", term.typed);
  return text;
}

}  // namespace

std::string count_of_hits(const SearchResult& result, const Words& words) {
  const auto hits = words.count("room_hits", result.total);
  const auto captures = result.coverage.captures.size();
  return captures == 0 ? words.say("coverage_none", {{"hits", hits}})
                       : words.count("coverage_hits", captures, {{"hits", hits}});
}

std::vector<std::string> notes_on_query(std::string_view typed, bool has_hits, const Words& words) {
  const Query query{typed};
  std::vector<std::string> notes;
  if (query.empty()) return notes;
  if (!has_hits) {
    std::vector<std::string> terms;
    std::ranges::transform(query.wanted(), std::back_inserter(terms), any_of_terms);
    notes.push_back(words.count("search_reading", terms.size(),
                                {{"terms", fmt::to_string(fmt::join(terms, ", "))}}));
    if (!query.unwanted().empty())
      notes.push_back(
          words.say("search_reading_unwanted", {{"terms", any_of_terms(query.unwanted())}}));
  }
  const auto doubts = doubts_in_query(typed);
  for (const auto& [message, text] : doubts.causes)
    notes.push_back(words.say(message, {{"text", text}}));
  if (!doubts.respelled.empty())
    notes.push_back(words.say("search_respelled", {{"query", doubts.respelled}}));
  return notes;
}

std::string note_on_respelling(const SearchResult& result, const Words& words) {
  if (result.total_if_respelled == 0) return {};
  return words.count("search_respelled_hits", result.total_if_respelled,
                     {{"query", result.respelled}});
}

std::vector<std::string> notes_on_reading(std::string_view typed, const SearchResult& result,
                                          const Words& words) {
  auto notes = notes_on_query(typed, result.total > 0, words);
  notes.push_back(note_on_respelling(result, words));
  std::erase(notes, "");
  return notes;
}

std::vector<std::string> notes_on_search(const storage::Snapshot& snapshot,
                                         const SearchResult& result, const Words& words) {
  auto notes = notes_on_period(result.coverage, words);
  std::ranges::move(notes_on_captures(snapshot, result.coverage.consulted, words),
                    std::back_inserter(notes));
  if (result.matches_no_url) notes.push_back(words.say("coverage_no_url"));
  if (!result.unstored_url.empty())
    notes.push_back(words.say("coverage_unstored", {{"url", readable_url(result.unstored_url)}}));
  for (const auto& url : result.gaps)
    notes.push_back(words.say("coverage_gap", {{"url", readable_url(url)}}));
  for (const bool is_partly : {false, true}) {
    if (const auto count = std::ranges::count(result.unsearched, is_partly, &Unsearched::is_partly))
      notes.push_back(words.count(is_partly ? "coverage_partly_unread" : "coverage_unread",
                                  static_cast<std::uint64_t>(count)));
  }
  return notes;
}

std::string note_on_kinds(const SearchResult& result, const Words& words) {
  if (result.left_out.empty()) return {};
  std::vector<std::string> kinds;
  kinds.reserve(result.left_out.size());
  for (const auto& kind : result.left_out) kinds.push_back(words.say("coverage_kind_" + kind));
  return words.say("coverage_kinds", {{"kinds", fmt::to_string(fmt::join(kinds, "; "))}});
}

}  // namespace sitekeep::report
