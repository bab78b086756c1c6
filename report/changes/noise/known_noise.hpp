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
  std::chrono::seconds lag{};  ///< How much earlier their clocks may have been read.
};

/// What is known of the page on which a difference stands.
struct PageFacts {
  std::string_view url;
  std::string_view generator;  ///< The software that it names in a <meta>.
  ServedTimes served;
};

/// Why a difference is noise on its face, as a phrase; or an empty text.
[[nodiscard]] std::string_view known_noise(const SpotPair& pair, const PageFacts& page,
                                           const StoredFiles& files);

}  // namespace sitekeep::report
