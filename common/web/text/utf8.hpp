#pragma once

#include <string>
#include <string_view>

namespace sitekeep::web {

inline constexpr char32_t kReplacementCharacter = 0xFFFD;

/// Appends U+FFFD for NUL, a surrogate or a value past Unicode, as every escape syntax here asks.
void append_code_point(std::string& out, char32_t code_point);

/// The character at `index`, which moves past it; U+FFFD for an ill-formed sequence.
[[nodiscard]] char32_t read_code_point(std::string_view bytes, std::size_t& index);

/// Valid UTF-8 with each run of white space and control characters as one space, and none at the
/// ends. Cut between characters to at most `max_bytes`.
[[nodiscard]] std::string collapse_text(std::string_view bytes,
                                        std::size_t max_bytes = std::string::npos);

}  // namespace sitekeep::web
