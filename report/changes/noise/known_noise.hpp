#pragma once

#include <string_view>
#include "common/base/timestamp.hpp"
#include "report/changes/spots/pairing.hpp"
#include "report/changes/stored_files.hpp"

namespace sitekeep::report {

/// When each of two versions was served, by the server's clock.
struct ServedTimes {
  Timestamp before;
  Timestamp after;
};

/// Why a difference on the page at `url` is noise on its face, as a phrase; or an empty text.
[[nodiscard]] std::string_view known_noise(const SpotPair& pair, std::string_view url,
                                           const StoredFiles& files, const ServedTimes& served);

}  // namespace sitekeep::report
