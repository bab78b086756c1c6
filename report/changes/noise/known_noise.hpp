#pragma once

#include "common/base/timestamp.hpp"
#include "report/changes/spots/pairing.hpp"
#include "report/changes/stored_files.hpp"

namespace sitekeep::report {

/// When each of two versions was served, by the server's clock.
struct ServedTimes {
  Timestamp before;
  Timestamp after;
};

/// Whether a difference is noise on its face: the same file under another address, a value that is
/// named as a token or a timer, a name that a build made up, or the time of the request where no
/// visitor sees it.
[[nodiscard]] bool is_known_noise(const SpotPair& pair, const StoredFiles& files,
                                  const ServedTimes& served);

}  // namespace sitekeep::report
