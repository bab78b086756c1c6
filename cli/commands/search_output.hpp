#pragma once

#include <string>
#include <vector>

#include "report/search/searcher.hpp"

namespace sitekeep::cli {

/// What the search has not covered, with the first few unread files by name.
[[nodiscard]] std::vector<std::string> search_notes(const storage::Snapshot& snapshot,
                                                    const report::SearchResult& result);

void print_search_json(const report::SearchResult& result, const std::vector<std::string>& notes);
void print_hits(const report::SearchResult& result, const storage::Snapshot& snapshot,
                const std::vector<std::string>& notes);

}  // namespace sitekeep::cli
