#pragma once

#include <vector>

#include "crawler/import/collector.hpp"

namespace sitekeep::ingest {

/// What becomes one capture.
struct ImportedVisit {
  std::vector<storage::ManifestEntry> entries;  ///< One for each URL and variant, sorted.
  std::vector<storage::LegacyEntry> unadopted;
  std::string first_url;   ///< The page that it seems to have started from.
  std::string started_at;  ///< Empty if no entry has a date.
  std::string finished_at;
};

/// Divides an input into its visits to the site, oldest first. A new one begins where a pause of
/// more than an hour is followed by a URL that has come before, or where a page has other
/// content than it had more than an hour earlier. Within a visit, a URL's last
/// content stands, and any other content of it is kept as not adopted.
[[nodiscard]] std::vector<ImportedVisit> divide_into_visits(
    std::vector<storage::ManifestEntry> entries, std::vector<storage::LegacyEntry> unadopted);

}  // namespace sitekeep::ingest
