#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "report/changes/spots/layout.hpp"

namespace sitekeep::report {

/// A spot of the earlier version, and the one that stands in its place now. Either may be missing.
struct SpotPair {
  Spot* before = nullptr;
  Spot* after = nullptr;
  Fingerprint column;

  [[nodiscard]] bool is_whole() const { return before != nullptr && after != nullptr; }
  [[nodiscard]] const Spot& either() const { return after != nullptr ? *after : *before; }
  [[nodiscard]] bool differs() const;
};

/// A spot's value without the white space around it.
[[nodiscard]] std::string_view words_of(const Spot& spot);

/// Pairs every spot of two outlines, in their order. Texts are aligned first, so that a tick which
/// has moved to another option shows as that. Where `is_shuffled` holds for a column, its spots are
/// paired by their order alone.
[[nodiscard]] std::vector<SpotPair> pair_spots(Outline& before, Outline& after,
                                               const std::function<bool(Fingerprint)>& is_shuffled);

}  // namespace sitekeep::report
