#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "storage/record/manifest.hpp"

namespace sitekeep::crawl {

/// What one answer says, in the pieces by which it is compared with others. Their order is lost, so
/// a list says the same however it is sorted.
struct Blocks {
  /// Sorted, and each once: the title, each block of text, each table row that leads nowhere, the
  /// values of controls and of scripts, and the links to other hosts.
  std::vector<std::string> lines;
  int minute = -1;  ///< Of the hour in which it was fetched.
};

/// Reads a stored entry's bytes, in linear time. There are no lines if it has no text.
[[nodiscard]] Blocks blocks_of(const storage::ManifestEntry& entry, std::string_view bytes);

/// The line with a mark in place of each date that has a year.
[[nodiscard]] std::string without_dates(std::string_view line);

/// A line's words, without the punctuation around them.
[[nodiscard]] std::vector<std::string_view> words_in(std::string_view line);

}  // namespace sitekeep::crawl
