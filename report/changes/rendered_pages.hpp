#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "report/changes/change_finder.hpp"

// A URL has one line in changes.jsonl, however many variants it has in the manifest.

namespace sitekeep::report {

/// Visits each URL's own line with the line for its DOM, or null.
void each_page(const Listing& listing,
               const std::function<void(const storage::ManifestEntry& served,
                                        const storage::ManifestEntry* dom)>& visit);

struct ComparedPage {
  std::optional<Change> change;  ///< As classify() gives it.
  std::optional<storage::Latest> known;
  const storage::ManifestEntry* now = nullptr;  ///< `served` or `dom`.
};

/// Classifies a URL by its rendered DOM where the baseline has one too, else by the server's bytes.
/// If both differ, the bytes come second, for the case that the DOMs say the same.
[[nodiscard]] std::vector<ComparedPage> compared_page(const Baseline& baseline,
                                                      const storage::ManifestEntry& served,
                                                      const storage::ManifestEntry* dom);

}  // namespace sitekeep::report
