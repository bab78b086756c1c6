#pragma once

#include <string>
#include <vector>

#include "report/search/searcher.hpp"
#include "report/words/words.hpp"

// The sentences that say what a search has covered.
namespace sitekeep::report {

/// As "2 hits in 10 captures".
[[nodiscard]] std::string count_of_hits(const SearchResult& result, const Words& words);

/// A sentence for each thing that should have been searched and was not: missed nights, gaps,
/// unread files and the like. Empty only if the whole period was searched.
[[nodiscard]] std::vector<std::string> notes_on_search(const storage::Snapshot& snapshot,
                                                       const SearchResult& result,
                                                       const Words& words);

/// Names the kinds of file in the period that no search reads, such as pictures. May be empty.
[[nodiscard]] std::string note_on_kinds(const SearchResult& result, const Words& words);

}  // namespace sitekeep::report
