#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "report/changes/alignment.hpp"

namespace sitekeep::report {

/// Cuts a text into words and the single characters between them, leaving nothing out. A number
/// such as 1,155.50 is one word.
[[nodiscard]] Tokens pieces_of(std::string_view text);

/// A text as a form with blanks: "Views: 15" is "Views: #" with the figure "15".
struct Wording {
  std::string form;
  Tokens figures;  ///< The words that have a digit or look random.
};

[[nodiscard]] Wording wording_of(std::string_view text);

[[nodiscard]] bool has_letter(std::string_view text);
/// Whether a form says what its figures are, as "Views: #" does, and "# USD" does not.
[[nodiscard]] bool has_label(std::string_view form);

/// A hash that every build computes alike, since captures record it.
class Fingerprint {
 public:
  [[nodiscard]] Fingerprint with(std::string_view text) const;
  [[nodiscard]] Fingerprint with(std::uint64_t number) const;

  [[nodiscard]] std::uint64_t value() const { return value_; }
  /// Twelve hexadecimal digits.
  [[nodiscard]] std::string text() const;

 private:
  std::uint64_t value_ = 0xCBF29CE484222325;
};

}  // namespace sitekeep::report
