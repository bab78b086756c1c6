#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <vector>

#include "report/search/searcher.hpp"

namespace sitekeep::cli {

/// A sentence for each thing that was not searched.
[[nodiscard]] std::vector<std::string> search_notes(const storage::Snapshot& snapshot,
                                                    const report::SearchResult& result);

/// The object that `search --json` prints for one site.
[[nodiscard]] nlohmann::ordered_json search_json(const storage::Snapshot& snapshot,
                                                 const report::SearchResult& result,
                                                 const std::vector<std::string>& notes);

/// Prints that object for people.
void print_hits(const nlohmann::ordered_json& answer);

}  // namespace sitekeep::cli
