#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "report/pack/reuse/site_facts.hpp"
#include "report/pages/page_scan.hpp"

namespace sitekeep::report {

/// What a report has made of a stored entry. It holds nothing of the site but digests.
struct EntryNote {
  /// A SHA-256 of all that the entry's file, its text and its remarks depend on.
  [[nodiscard]] static std::string key_of(const storage::ManifestEntry& entry);
  [[nodiscard]] static EntryNote decode(std::string_view bytes);
  [[nodiscard]] std::string encode() const;

  PageScanner::Remarks remarks;
  std::size_t text_file = 0;
  std::size_t text_place = 0;

  std::vector<std::string> copies;  ///< The SHA-256 of each viewing copy.
  std::vector<Question> questions;  ///< That their making asked.
  std::string answers;              ///< Their digest; empty if the copies must be made again.
};

}  // namespace sitekeep::report
