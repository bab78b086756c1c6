#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "report/pages/edition.hpp"

namespace sitekeep::report {

/// A larger file is neither searched nor read for findings.
inline constexpr std::uint64_t kMostBytesRead = 32'000'000;

/// The pages that refer to something.
struct Holders {
  static constexpr std::size_t kMostNamed = 100;

  std::uint64_t count = 0;
  std::vector<std::size_t> named;  ///< The first ones, by their numbers in the manifest.
};

struct PageScan {
  std::map<std::string, Holders> broken;  ///< By the URL that is linked to.
  std::map<std::string, Holders> mixed;   ///< By the URL that is loaded.
  std::map<std::string, Holders> hosts;   ///< By the third party's host.
  std::size_t text_files = 0;
};

/// Reads each stored page, style sheet and text once, on all cores. Adds their text to the bag, as
/// data/index/text-N.js, and returns what their links show.
[[nodiscard]] PageScan scan_pages(const Edition& edition);

/// The entry, and each one that its redirects lead to. Ends before one would be repeated.
[[nodiscard]] std::vector<const storage::ManifestEntry*> redirect_chain(const Edition& edition,
                                                                        std::size_t number);

/// Whether the server said that nothing is there.
[[nodiscard]] bool is_gone(const storage::ManifestEntry& entry);

/// The words of a page or text file, in NFC. Empty for other types.
[[nodiscard]] std::string text_of(const std::string& media_type, const std::string& charset,
                                  std::string_view body);

}  // namespace sitekeep::report
