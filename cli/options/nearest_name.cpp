#include "cli/options/nearest_name.hpp"

#include <algorithm>

#include "common/base/text.hpp"

namespace sitekeep::cli {
namespace {

/// Counts the letters to add, drop or replace, and the neighbours to swap.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector edits(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
  for (std::size_t i = 0; i <= from.size(); ++i) edits[i][0] = i;
  for (std::size_t j = 0; j <= to.size(); ++j) edits[0][j] = j;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    for (std::size_t j = 1; j <= to.size(); ++j) {
      const auto replaced = edits[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1);
      edits[i][j] = std::min({replaced, edits[i - 1][j] + 1, edits[i][j - 1] + 1});
      if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1])
        edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
    }
  }
  return edits.back().back();
}

}  // namespace

std::optional<std::string> nearest_name(std::string_view typed,
                                        const std::vector<std::string>& names) {
  const auto word = to_lower(typed.substr(0, 60));
  const bool is_short = word.size() <= 3;
  const auto distance = [&](const std::string& name) {
    const auto edits = edit_distance(word, name);
    const bool is_part = !is_short && name.find(word) != std::string::npos;
    return is_part ? std::min<std::size_t>(edits, 2) : edits;
  };
  const auto most = is_short ? 1 : std::max<std::size_t>(2, word.size() / 3);
  const auto nearest = std::ranges::min_element(names, {}, distance);
  if (nearest == names.end() || distance(*nearest) > most) return std::nullopt;
  return *nearest;
}

}  // namespace sitekeep::cli
