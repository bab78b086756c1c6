#pragma once

#include <functional>
#include <optional>

#include "report/changes/change_finder.hpp"

// A URL has one line in changes.jsonl, however many variants it has in the manifest.

namespace sitekeep::report {

/// Whether the entry stands for its URL: a plain line, or the DOM of a route in a fragment.
[[nodiscard]] bool is_own_line(const storage::ManifestEntry& entry);

/// Visits each such entry with the line for its DOM, or null.
void each_page(const Listing& listing,
               const std::function<void(const storage::ManifestEntry& served,
                                        const storage::ManifestEntry* dom)>& visit);

struct ComparedPage {
  std::optional<Change> change;  ///< As classify() gives it.
  std::optional<storage::Latest> known;
  const storage::ManifestEntry* now = nullptr;  ///< `served` or `dom`.
};

/// Classifies a URL by its rendered DOM where the baseline has one too, else by the server's bytes.
[[nodiscard]] ComparedPage compared_page(const Baseline& baseline,
                                         const storage::ManifestEntry& served,
                                         const storage::ManifestEntry* dom);

}  // namespace sitekeep::report
