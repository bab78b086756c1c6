#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "report/search/searcher.hpp"
#include "report/words/words.hpp"

// The sentences that say how a query was read, and what a search has covered.
namespace sitekeep::report {

/// As "2 hits in 10 captures".
[[nodiscard]] std::string count_of_hits(const SearchResult& result, const Words& words);

/// What the query was taken to mean, if it has no hits; and in any case what may have been meant
/// otherwise, with the other spelling.
[[nodiscard]] std::vector<std::string> notes_on_query(std::string_view typed, bool has_hits,
                                                      const Words& words);

/// Says that the other spelling has hits. Empty if it has none.
[[nodiscard]] std::string note_on_respelling(const SearchResult& result, const Words& words);

/// Both of these, for an answer about one site.
[[nodiscard]] std::vector<std::string> notes_on_reading(std::string_view typed,
                                                        const SearchResult& result,
                                                        const Words& words);

/// A sentence for each thing that should have been searched and was not: missed nights, gaps,
/// unread files and the like. Empty only if the whole period was searched.
[[nodiscard]] std::vector<std::string> notes_on_search(const storage::Snapshot& snapshot,
                                                       const SearchResult& result,
                                                       const Words& words);

/// Names the kinds of file in the period that no search reads, such as pictures. May be empty.
[[nodiscard]] std::string note_on_kinds(const SearchResult& result, const Words& words);

}  // namespace sitekeep::report
