#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

/// The ASCII operations of the Infra Standard. None depends on the locale.
namespace sitekeep::web::ascii {

[[nodiscard]] constexpr bool is_space(char c) {
  return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f';
}
[[nodiscard]] constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
[[nodiscard]] constexpr bool is_alpha(char c) { return (c | 0x20) >= 'a' && (c | 0x20) <= 'z'; }
[[nodiscard]] constexpr bool is_alnum(char c) { return is_alpha(c) || is_digit(c); }
[[nodiscard]] constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
[[nodiscard]] constexpr char lower(char c) {
  return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c;
}

/// -1 for anything but a hex digit.
[[nodiscard]] constexpr int hex_value(char c) {
  if (is_digit(c)) return c - '0';
  return lower(c) >= 'a' && lower(c) <= 'f' ? lower(c) - 'a' + 10 : -1;
}

/// A set of bytes that is tested with one load.
class ByteSet {
 public:
  constexpr explicit ByteSet(std::string_view bytes) {
    for (const char c : bytes) members_[static_cast<unsigned char>(c)] = true;
  }
  [[nodiscard]] constexpr ByteSet with(std::string_view bytes) const {
    ByteSet wider = *this;
    for (const char c : bytes) wider.members_[static_cast<unsigned char>(c)] = true;
    return wider;
  }
  [[nodiscard]] constexpr ByteSet with_range(unsigned first, unsigned last) const {
    ByteSet wider = *this;
    for (unsigned byte = first; byte <= last; ++byte) wider.members_[byte] = true;
    return wider;
  }
  [[nodiscard]] constexpr bool has(char c) const { return members_[static_cast<unsigned char>(c)]; }

  /// The first member in `text` at or after `from`, or the size of `text`.
  [[nodiscard]] constexpr std::size_t find(std::string_view text, std::size_t from = 0) const {
    while (from < text.size() && !has(text[from])) ++from;
    return from;
  }
  /// The first byte that is no member at or after `from`, or the size of `text`.
  [[nodiscard]] constexpr std::size_t skip(std::string_view text, std::size_t from = 0) const {
    while (from < text.size() && has(text[from])) ++from;
    return from;
  }

 private:
  std::array<bool, 256> members_{};
};

inline constexpr ByteSet kSpace{" \t\n\f\r"};
inline constexpr ByteSet kDigits{"0123456789"};
inline constexpr ByteSet kAlnum = kDigits.with_range('a', 'z').with_range('A', 'Z');

/// The byte at `index`, or NUL past the end.
[[nodiscard]] constexpr char at(std::string_view text, std::size_t index) {
  return index < text.size() ? text[index] : '\0';
}

/// The first `wanted` at or after `from`, or the size of `text`.
[[nodiscard]] constexpr std::size_t find(std::string_view text, char wanted, std::size_t from = 0) {
  return std::min(text.find(wanted, from), text.size());
}

/// Ignores the letter case of `text`; `lowered` must be in lower case.
[[nodiscard]] constexpr bool equals(std::string_view text, std::string_view lowered) {
  if (text.size() != lowered.size()) return false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (lower(text[i]) != lowered[i]) return false;
  }
  return true;
}
[[nodiscard]] constexpr bool starts_with(std::string_view text, std::string_view lowered) {
  return equals(text.substr(0, lowered.size()), lowered);
}
[[nodiscard]] constexpr bool ends_with(std::string_view text, std::string_view lowered) {
  return text.size() >= lowered.size() &&
         equals(text.substr(text.size() - lowered.size()), lowered);
}
[[nodiscard]] constexpr bool is_one_of(std::string_view text,
                                       std::initializer_list<std::string_view> lowered) {
  return std::ranges::any_of(lowered, [text](auto word) { return equals(text, word); });
}

[[nodiscard]] constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

/// Whether a list separated by white space holds the word, in any letter case.
[[nodiscard]] constexpr bool has_word(std::string_view list, std::string_view lowered) {
  for (std::size_t begin = kSpace.skip(list); begin < list.size();) {
    const std::size_t end = kSpace.find(list, begin);
    if (equals(list.substr(begin, end - begin), lowered)) return true;
    begin = kSpace.skip(list, end);
  }
  return false;
}

/// Removes from `rest`, and returns, what precedes the first `separator`. Drops the separator.
constexpr std::string_view take_until(std::string_view& rest, char separator) {
  const std::string_view piece = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(piece.size() + 1, rest.size()));
  return piece;
}

[[nodiscard]] inline bool all_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return is_ascii(c); });
}

[[nodiscard]] inline std::string lowered(std::string_view text) {
  std::string result{text};
  for (char& c : result) c = lower(c);
  return result;
}

}  // namespace sitekeep::web::ascii
