#pragma once

#include <functional>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include <unordered_set>
#include "common/base/progress.hpp"
#include "report/changes/stored_files.hpp"
#include "storage/record/latest.hpp"
#include "storage/record/partial_captures.hpp"

namespace sitekeep::report {

/// What a capture is compared with. One thread calls it.
struct Baseline {
  std::string capture;  ///< The newest capture in it; empty if there is none.
  std::function<std::optional<storage::Latest>(const std::string& url)> find;
  /// In the order of the URLs.
  std::function<void(const std::function<void(const storage::Latest&)>&)> each;
  /// Where partial captures may have followed `capture`, this says what they have added to it.
  std::function<storage::Standing(const storage::Latest&)> standing =
      [newest = capture](const storage::Latest& known) {
        return known.capture == newest ? storage::Standing::in_crawl : storage::Standing::older;
      };
};

/// A capture's manifest, in the order of the URLs. It is read more than once.
struct Listing {
  std::function<void(const std::function<void(const storage::ManifestEntry&)>&)> each;
  bool complete = true;     ///< Whether the crawl ran to its end.
  bool is_partial = false;  ///< It was not meant to meet every URL.
};

/// What must be known of both captures as wholes before one URL can be compared.
struct Survey {
  StoredFiles files;
  std::vector<Change> not_met;  ///< In the order of the URLs.
  /// Of each renamed file: its last version by its new address, and its new address by its old one.
  std::unordered_map<std::string, storage::Latest> before_rename;
  std::unordered_map<std::string, std::string> new_addresses;
  /// New URLs that only pages lead to which are rendered for the first time.
  std::unordered_set<std::string> found_by_browser;
};

/// When one address goes and another comes in the same capture, they are taken for one renamed file
/// in these cases:
/// - They have the same bytes. For a page or a document, the addresses must also differ only in the
///   query, or in parts that look random.
/// - The addresses differ only in a parameter that is named as a token, such as "Signature".
/// - The addresses differ only in parts that look random, and no other file has that name. This
///   does not hold for pictures.
/// The two versions are then compared like any others.
[[nodiscard]] Survey survey_of(const Baseline& baseline, const Listing& listing,
                               const Progress& progress);

}  // namespace sitekeep::report
