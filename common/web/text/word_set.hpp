#pragma once

#include <array>
#include <initializer_list>
#include <string_view>

#include "common/web/text/ascii.hpp"

namespace sitekeep::web::ascii {

/// As is_one_of, for a list that is asked about every tag: mostly with one comparison.
class WordSet {
 public:
  /// At most 64 words, in lower case.
  consteval WordSet(std::initializer_list<std::string_view> lowered) {
    for (const auto word : lowered) slots_.at(slot_of(word)) = word;
  }

  [[nodiscard]] constexpr bool has(std::string_view text) const {
    return !text.empty() && !slots_[slot_of(text)].empty();
  }

 private:
  static constexpr std::size_t kSlots = 128;

  /// The slot that holds the word, or else an empty one.
  [[nodiscard]] constexpr std::size_t slot_of(std::string_view word) const {
    const auto folded = [](char c) { return std::size_t{static_cast<unsigned char>(c)} | 0x20U; };
    auto slot = (folded(word.front()) * 31 + folded(word.back()) * 7 + word.size()) % kSlots;
    while (!slots_[slot].empty() && !equals(word, slots_[slot])) slot = (slot + 1) % kSlots;
    return slot;
  }

  std::array<std::string_view, kSlots> slots_{};
};

}  // namespace sitekeep::web::ascii
