#pragma once

#include <string>
#include <vector>

#include "report/changes/difference.hpp"
#include "report/changes/spots/moves.hpp"
#include "report/changes/spots/pairing.hpp"

namespace sitekeep::report {

/// How two versions differ once their noise is taken out. Nothing is cut short yet.
struct Edits {
  struct Side {
    std::string text;    ///< A page's title is its first line.
    std::string values;  ///< A line for each other value that differs, which says where it stands.
    std::vector<std::string> links;  ///< Those that the other side lacks.
    std::vector<std::string> images;
  };

  Side before;
  Side after;
  bool text_differs = false;
  std::vector<Move> moves;

  [[nodiscard]] bool empty() const;
};

/// Adds the pairs that are no text and for which `counts` holds.
void add_values(const std::vector<SpotPair>& pairs, const std::vector<bool>& counts, Edits& edits);

/// For a reader, within the bounds of a Difference.
void show_edits(const Edits& edits, Difference& difference);

}  // namespace sitekeep::report
