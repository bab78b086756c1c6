#pragma once

#include <string_view>
#include <vector>

#include "report/changes/difference.hpp"

namespace sitekeep::report {

struct WordDiff {
  /// The `same` and `removed` pieces make up the earlier text, `same` and `added` the later.
  std::vector<Piece> pieces;
  /// Whether a stretch had too many edits to align, and is given as replaced whole.
  bool coarse = false;
};

/// Aligns the lines of two UTF-8 texts, then the words of the lines that differ. Words end where
/// Unicode says, and in Japanese, Chinese and Thai by ICU's dictionaries. Beyond a fixed number of
/// steps, the time is linear.
[[nodiscard]] WordDiff diff_words(std::string_view before, std::string_view after);

}  // namespace sitekeep::report
