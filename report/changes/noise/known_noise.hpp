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
///
/// These are known:
/// - A value that no visitor sees and that is named as a token, such as a nonce, a CSRF token, a
///   session id or a build id.
/// - A random-looking word that is replaced by another of the same length, if it stands in a page's
///   code, under a key of one or two letters, or alone in a hidden element. Frameworks keep their
///   build ids there.
/// - The time of the request, and how long the server took, where no visitor sees them.
/// - DokuWiki's switch from noindex to index, which comes by itself five days after an edit.
[[nodiscard]] std::string_view known_noise(const SpotPair& pair, const PageFacts& page,
                                           const StoredFiles& files);

}  // namespace sitekeep::report
