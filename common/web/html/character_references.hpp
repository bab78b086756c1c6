#pragma once

#include <string>
#include <string_view>

namespace sitekeep::web {

/// In an attribute, a name without ";" is no reference before "=" or a letter or digit, so that
/// "?a=1&copy=2" stays as it is. XML knows no reference without ";".
enum class EscapeContext { text, attribute, xml };

/// Appends what the character reference at the start of `source` stands for, and returns its
/// length; or returns 0.
std::size_t read_character_reference(std::string_view source, EscapeContext context,
                                     std::string& out);

/// Appends `source` with its character references decoded, line ends as LF and NUL as U+FFFD.
void append_unescaped(std::string& out, std::string_view source, EscapeContext context);

[[nodiscard]] bool needs_unescaping(std::string_view source);

}  // namespace sitekeep::web
