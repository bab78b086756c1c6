#include "common/content/phrase/mapped_text.hpp"

#include <algorithm>
#include <charconv>

#include "common/base/text.hpp"
#include "common/web/html/character_references.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::content {
namespace {

namespace ascii = web::ascii;

/// `read` gets the text from each of the `starts` on. It appends what replaces the first bytes of
/// that and returns their count, or returns 0.
MappedText replace_parts(std::string_view text, const ascii::ByteSet& starts, const auto& read) {
  MappedText mapped;
  std::size_t copied = 0;
  std::string replacement;
  for (auto at = starts.find(text); at < text.size();) {
    replacement.clear();
    const std::size_t length = read(text.substr(at), replacement);
    if (length > 0) {
      const auto begin = mapped.text.append(text.substr(copied, at - copied)).size();
      copied = at + length;
      mapped.replacements.push_back(
          {{begin, mapped.text.append(replacement).size()}, {at, copied}});
    }
    at = starts.find(text, at + std::max<std::size_t>(length, 1));
  }
  mapped.text += text.substr(copied);
  return mapped;
}

/// Reads up to `most` hex digits at `from`, and returns how many there were.
std::size_t read_hex(std::string_view text, std::size_t from, std::size_t most, unsigned& value) {
  const auto digits = text.substr(std::min(from, text.size()), most);
  return static_cast<std::size_t>(
      std::from_chars(digits.data(), digits.data() + digits.size(), value, 16).ptr - digits.data());
}

/// \u00eb, %u00eb, \u{eb}, or two of the first that make one character.
std::size_t read_unicode_escape(std::string_view text, std::string& out) {
  unsigned value = 0;
  if (ascii::at(text, 2) == '{') {
    const auto digits = read_hex(text, 3, 6, value);
    if (digits == 0 || ascii::at(text, 3 + digits) != '}') return 0;
    web::append_code_point(out, value);
    return digits + 4;
  }
  if (read_hex(text, 2, 4, value) != 4) return 0;
  unsigned low = 0;
  const bool is_pair = value >> 10U == 0x36 && ascii::at(text, 6) == text[0] &&
                       ascii::at(text, 7) == 'u' && read_hex(text, 8, 4, low) == 4 &&
                       low >> 10U == 0x37;
  web::append_code_point(out,
                         is_pair ? 0x10000 + ((value & 0x3FFU) << 10U) + (low & 0x3FFU) : value);
  return is_pair ? 12 : 6;
}

/// One character of UTF-8, or else the whole run, since only its charset can tell its characters.
std::size_t read_percent_escape(std::string_view text, const LegacyDecoder& decode,
                                std::string& out) {
  constexpr std::size_t kLongestCharacter = 4;
  std::string bytes;
  for (unsigned value = 0; ascii::at(text, bytes.size() * 3) == '%' &&
                           read_hex(text, bytes.size() * 3 + 1, 2, value) == 2;) {
    bytes += static_cast<char>(value);
    if (bytes.size() == 1 && value < 0x80) break;
  }
  if (bytes.empty()) return 0;
  if (!is_valid_utf8(bytes)) {
    out += decode(bytes);
    return bytes.size() * 3;
  }
  std::size_t length = 0;
  web::append_code_point(out, web::read_code_point(bytes.substr(0, kLongestCharacter), length));
  return length * 3;
}

std::size_t read_backslash_escape(std::string_view text, Backslashes backslashes,
                                  std::string& out) {
  const char next = ascii::at(text, 1);
  unsigned value = 0;
  if (next == 'u') return read_unicode_escape(text, out);
  if (next == 'x' && read_hex(text, 2, 2, value) == 2) {
    web::append_code_point(out, value);
    return 4;
  }
  if (backslashes == Backslashes::unicode || next == '\0') return 0;
  if (const auto digits = read_hex(text, 1, 6, value); digits > 1) {
    web::append_code_point(out, value);
    return digits + (ascii::at(text, digits + 1) == ' ' ? 2 : 1);
  }
  if (std::string_view{"nrtfa"}.find(next) != std::string_view::npos) {
    out += ' ';
  } else if (ascii::is_ascii(next) && !ascii::is_alnum(next)) {
    out += next;
  }
  return out.empty() ? 0 : 2;
}

bool is_inline_tag(std::string_view tag) {
  static constexpr auto kNameBytes = ascii::kAlnum.with(":-!");
  tag.remove_prefix(tag.starts_with("</") ? 2 : 1);
  const auto name = tag.substr(0, kNameBytes.skip(tag));
  // Word and PowerPoint cut a paragraph into runs anywhere.
  if (name.starts_with("w:") || name.starts_with("a:") || name.starts_with("hp:"))
    return !ascii::is_one_of(name.substr(name.find(':') + 1), {"p", "br", "tab", "tc"});
  return name.starts_with("!--") ||
         ascii::is_one_of(name,
                          {"a",    "abbr",   "b",   "bdi", "big",       "cite",  "code", "del",
                           "em",   "font",   "i",   "ins", "mark",      "nobr",  "s",    "small",
                           "span", "strong", "sub", "sup", "text:span", "tspan", "u",    "wbr"});
}

const MappedText::Replacement* last_replacement_up_to(const MappedText& mapped, std::size_t at) {
  const auto after = std::ranges::upper_bound(mapped.replacements, at, {},
                                              [](const auto& each) { return each.now.begin; });
  return after == mapped.replacements.begin() ? nullptr : &*std::prev(after);
}

}  // namespace

TextSpan MappedText::source_of(TextSpan span) const {
  const auto source_of_byte = [&](std::size_t at) {
    const auto* last = last_replacement_up_to(*this, at);
    if (last != nullptr && at < last->now.end) return last->before;
    if (last != nullptr) at = at - last->now.end + last->before.end;
    return TextSpan{at, at + 1};
  };
  return {source_of_byte(span.begin).begin, source_of_byte(span.end - 1).end};
}

MappedText without_escapes(std::string_view text, Backslashes backslashes,
                           const LegacyDecoder& decode) {
  static constexpr ascii::ByteSet kStarts{"&%\\"};
  return replace_parts(text, kStarts, [&](std::string_view rest, std::string& out) {
    if (rest[0] == '&')
      return web::read_character_reference(rest, web::EscapeContext::attribute, out);
    if (rest[0] == '\\') return read_backslash_escape(rest, backslashes, out);
    // A bound on the run keeps the time linear.
    constexpr std::size_t kLongestRun = 3 * 240;
    return ascii::at(rest, 1) == 'u'
               ? read_unicode_escape(rest, out)
               : read_percent_escape(rest.substr(0, kLongestRun), decode, out);
  });
}

MappedText without_tags(std::string_view text) {
  static constexpr ascii::ByteSet kStart{"<"};
  static constexpr ascii::ByteSet kBrackets{"<>"};
  return replace_parts(text, kStart, [](std::string_view rest, std::string& out) -> std::size_t {
    const char first = ascii::at(rest, 1);
    if (!ascii::is_alpha(first) && first != '/' && first != '!' && first != '?') return 0;
    const auto end = kBrackets.find(rest, 1);
    if (ascii::at(rest, end) != '>') return 0;
    out += is_inline_tag(rest) ? kInlineTag : kOtherTag;
    return end + 1;
  });
}

}  // namespace sitekeep::content
