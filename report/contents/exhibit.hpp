#pragma once

#include <string>
#include <vector>

#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// What an exhibit shows.
struct Exhibit {
  /// One state of a URL: a version, or its absence.
  struct Item {
    storage::Sighting shown;
    storage::Sighting last;  ///< The last with the same content.
    std::vector<std::string> notes;
  };
  std::vector<Item> items;  ///< Those of one URL together, oldest first.
  std::string from;         ///< The period, if one was asked for; either may be empty.
  std::string to;
  bool is_period = false;
  std::string bates;  ///< Goes before each sheet's number.
};

/// The entry as an exhibit holds it: below its capture's id.
[[nodiscard]] inline storage::ManifestEntry in_exhibit(storage::ManifestEntry entry,
                                                       const std::string& capture_id) {
  if (!entry.path.empty()) entry.path.insert(0, capture_id + '/');
  return entry;
}

}  // namespace sitekeep::report
