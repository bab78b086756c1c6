#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::content {

struct TextSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
  auto operator<=>(const TextSpan&) const = default;
};

/// A text with some parts replaced, which knows where each of its bytes stood before.
struct MappedText {
  struct Replacement {
    TextSpan now;
    TextSpan before;
  };

  std::string text;
  std::vector<Replacement> replacements;  ///< In order.

  /// A span that reaches into a replacement stands for all that was replaced there.
  [[nodiscard]] TextSpan source_of(TextSpan span) const;
};

/// A backslash is an escape in a script or a style sheet, but not in C:\names.
enum class Backslashes {
  unicode,  ///< Only \u00eb and \xeb are read.
  all,      ///< Also \n, \' and the \eb of CSS.
};

/// Gives the text of bytes that are not UTF-8.
using LegacyDecoder = std::function<std::string(std::string_view)>;

/// Takes off one layer of the escapes of HTML, URLs, JavaScript and CSS.
[[nodiscard]] MappedText without_escapes(std::string_view text, Backslashes backslashes,
                                         const LegacyDecoder& decode);

/// What stands for a tag that may lie inside a word, such as <b>, and for any other.
inline constexpr char kInlineTag = '\2';
inline constexpr char kOtherTag = '\3';

/// Replaces each tag of HTML or XML with one of those two.
[[nodiscard]] MappedText without_tags(std::string_view text);

}  // namespace sitekeep::content
