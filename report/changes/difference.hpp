#pragma once

#include <string>
#include <vector>

namespace sitekeep::report {

/// A run of text. It is valid UTF-8 from the site, so escape it; "\n" ends a block or line.
struct Piece {
  enum class Kind { same, removed, added };

  Kind kind = Kind::same;
  std::string text;

  bool operator==(const Piece&) const = default;
};

/// Edits that lie close together, with the words around them. "…" marks where a line was cut.
using Hunk = std::vector<Piece>;

/// How two versions of a URL differ, as plain data: at most 100 hunks with about 40 KB of text, and
/// 50 addresses in each list.
struct Difference {
  std::vector<Hunk> hunks;  ///< A page's title is the first line of its text.
  /// Absolute, but of any scheme: show them as text.
  std::vector<std::string> links_added;
  std::vector<std::string> links_removed;
  std::vector<std::string> images_added;
  std::vector<std::string> images_removed;
  /// English sentences: the file is binary, a version is damaged, the parser fell back, or the
  /// diff was cut. There is one whenever all else is empty.
  std::vector<std::string> notes;
};

}  // namespace sitekeep::report
