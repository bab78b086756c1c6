#pragma once

#include <set>
#include <string>

namespace sitekeep::storage {

/// The places in a site's pages that vary by themselves. Each is a short hash, so that a capture
/// can record it without any of a page's words.
struct VaryingPlaces {
  std::set<std::string> seen;      ///< Those that this capture saw differ between two fetches.
  std::set<std::string> reported;  ///< The visible ones that it, or an earlier one, has reported.

  bool operator==(const VaryingPlaces&) const = default;
};

}  // namespace sitekeep::storage
