#pragma once

#include <string>
#include <vector>

#include "report/changes/spots/layout.hpp"

namespace sitekeep::report {

/// Cards, rows or paragraphs that stand in another order than before.
struct Move {
  Fingerprint list;                 ///< The path of the items.
  std::vector<std::string> before;  ///< The first words of each item, from the first that moved to
  std::vector<std::string> after;   ///< the last.
};

/// Puts the items of each list in `before` into the order that they have in `after`, so that the
/// two can be aligned, and returns what it moved.
[[nodiscard]] std::vector<Move> undo_moves(Outline& before, const Outline& after);

}  // namespace sitekeep::report
