#include "common/web/text/utf8.hpp"

#include <unicode/utf8.h>

#include <cstdint>
#include <utility>

#include "common/web/text/ascii.hpp"

namespace sitekeep::web {
namespace {

/// Advances `index` over one character, or over one ill-formed sequence, which gives a value below
/// 0.
UChar32 next_code_point(std::string_view text, std::size_t& index) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  UChar32 code_point = 0;
  U8_NEXT(bytes, index, text.size(), code_point);  // NOLINT(bugprone-inc-dec-in-conditions)
  return code_point;
}

}  // namespace

void append_code_point(std::string& out, char32_t code_point) {
  if (code_point == 0 || code_point > 0x10FFFF || U_IS_SURROGATE(code_point)) {
    code_point = kReplacementCharacter;
  }
  const std::size_t length = U8_LENGTH(code_point);
  std::size_t index = out.size();
  out.resize(index + length);
  auto* bytes = reinterpret_cast<std::uint8_t*>(out.data());
  U8_APPEND_UNSAFE(bytes, index, code_point);
}

char32_t read_code_point(std::string_view bytes, std::size_t& index) {
  const UChar32 code_point = next_code_point(bytes, index);
  return code_point < 0 ? kReplacementCharacter : static_cast<char32_t>(code_point);
}

std::string collapse_text(std::string_view bytes, std::size_t max_bytes) {
  static constexpr auto kVisible = ascii::ByteSet{""}.with_range('!', '~');
  std::string out;
  out.reserve(std::min(bytes.size(), max_bytes));
  bool after_space = false;
  for (std::size_t index = 0; index < bytes.size();) {
    // ASCII words with single spaces between them stay as they are.
    const auto rest = bytes.substr(index, max_bytes - out.size());
    std::size_t end = kVisible.skip(rest);
    while (end > 0 && ascii::at(rest, end) == ' ' && kVisible.has(ascii::at(rest, end + 1))) {
      end = kVisible.skip(rest, end + 1);
    }
    if (end > 0 && out.size() + end < max_bytes) {
      if (std::exchange(after_space, false) && !out.empty()) out += ' ';
      out.append(rest, 0, end);
      index += end;
      continue;
    }
    const UChar32 code_point = next_code_point(bytes, index);
    if (code_point >= 0 && (code_point <= ' ' || (code_point >= 0x7F && code_point <= 0x9F))) {
      after_space = true;
      continue;
    }
    const std::size_t size_before = out.size();
    if (after_space && !out.empty()) out += ' ';
    after_space = false;
    append_code_point(out, static_cast<char32_t>(code_point));
    if (out.size() > max_bytes) {
      out.resize(size_before);
      break;
    }
  }
  return out;
}

}  // namespace sitekeep::web
