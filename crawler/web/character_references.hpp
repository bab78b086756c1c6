#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::web {

/// In an attribute, a name without ";" is no reference before "=" or a letter or digit, so that
/// "?a=1&copy=2" stays as it is. XML knows no reference without ";".
enum class EscapeContext { text, attribute, xml };

/// Appends what the character reference at the start of `source` stands for, and returns its
/// length; or returns 0.
std::size_t read_character_reference(std::string_view source, EscapeContext context,
                                     std::string& out);

/// Appends what Unescaped would give.
void append_unescaped(std::string& out, std::string_view source, EscapeContext context);

/// A text with its character references decoded, line ends as LF and NUL as U+FFFD.
class Unescaped {
 public:
  /// `source` must outlive this object. It is copied only if something in it changes.
  Unescaped(std::string_view source, EscapeContext context);

  [[nodiscard]] std::string_view text() const { return shifts_.empty() ? source_ : decoded_; }
  /// The place in the source of a place in text().
  [[nodiscard]] std::size_t source_offset(std::size_t offset) const;

 private:
  /// Where one replacement ends, in both texts.
  struct Shift {
    std::size_t decoded;
    std::size_t source;
  };
  std::string_view source_;
  std::string decoded_;
  std::vector<Shift> shifts_;
};

}  // namespace sitekeep::web
