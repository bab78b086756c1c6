#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_set>

#include "common/content/ignore_rules.hpp"
#include "report/changes/survey.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// Fetches a URL once more, and stores the answer. Nothing if that gave no version of it.
using AskAgain = std::function<std::optional<Version>(const std::string& url)>;

/// Asks again for pages that differ from their last version in a way that nothing explains, and
/// adds the places that differ between the two answers to `varying.seen`. What a few pages show
/// holds for the others of their kind, so most are not asked for. Returns the URLs that it found
/// cosmetic.
///
/// In one capture it asks at most 4 times for a page, and 500 times in all. It stops after 50
/// requests that showed nothing new, or at 3,000 places. The second answers are stored in the WARC,
/// and the places in details.json, so that a later `diff` gives the same result.
[[nodiscard]] std::unordered_set<std::string> find_varying_places(
    const storage::Snapshot& snapshot, const content::IgnoreRules& rules, const Baseline& baseline,
    const Listing& listing, const AskAgain& ask, storage::VaryingPlaces& varying,
    const Progress& progress);

}  // namespace sitekeep::report
