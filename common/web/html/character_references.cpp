#include "common/web/html/character_references.hpp"

#include <charconv>
#include <unordered_map>

#include "common/web/html/character_names.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::web {
namespace {

constexpr std::size_t kLongestName = 31;
constexpr std::size_t kLongestNameWithoutSemicolon = 6;

/// What the numbers 80 to 9F stand for: they are read as windows-1252.
constexpr std::u32string_view kC1Replacements = U"€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ";

using CharactersByName = std::unordered_map<std::string_view, std::string>;

CharactersByName index_character_names() {
  CharactersByName index;
  for (std::string_view rest = kCharacterNames; !rest.empty();) {
    std::string_view names = ascii::take_until(rest, ' ');
    std::string characters;
    for (std::string_view numbers = ascii::take_until(names, '='); !numbers.empty();) {
      const std::string_view hex = ascii::take_until(numbers, '+');
      unsigned code_point = 0;
      std::from_chars(hex.data(), hex.data() + hex.size(), code_point, 16);
      append_code_point(characters, code_point);
    }
    while (!names.empty()) index.emplace(ascii::take_until(names, ','), characters);
  }
  return index;
}

std::size_t read_named_reference(std::string_view source, EscapeContext context, std::string& out) {
  static const CharactersByName kIndex = index_character_names();
  const auto append = [&](std::size_t length) {
    const auto found = kIndex.find(source.substr(1, length));
    if (found != kIndex.end()) out += found->second;
    return found != kIndex.end();
  };
  const std::size_t letters = ascii::kAlnum.skip(source.substr(1, kLongestName));
  const char next = ascii::at(source, letters + 1);
  if (next == ';' && append(letters + 1)) return letters + 2;
  if (context == EscapeContext::xml) return 0;
  if (context == EscapeContext::attribute) return next != '=' && append(letters) ? letters + 1 : 0;
  for (std::size_t length = std::min(letters, kLongestNameWithoutSemicolon); length > 1; --length) {
    if (append(length)) return length + 1;
  }
  return 0;
}

std::size_t read_numeric_reference(std::string_view source, std::string& out) {
  const bool hex = ascii::lower(ascii::at(source, 2)) == 'x';
  char32_t code_point = kReplacementCharacter;
  unsigned number = 0;
  const auto [end, error] = std::from_chars(source.data() + (hex ? 3 : 2),
                                            source.data() + source.size(), number, hex ? 16 : 10);
  if (error == std::errc::invalid_argument) return 0;
  if (error == std::errc{}) code_point = number;
  if (code_point >= 0x80 && code_point <= 0x9F) code_point = kC1Replacements[code_point - 0x80];
  append_code_point(out, code_point);
  const auto length = static_cast<std::size_t>(end - source.data());
  return ascii::at(source, length) == ';' ? length + 1 : length;
}

constexpr auto kSpecial = ascii::ByteSet{"&\r"}.with_range(0, 0);

}  // namespace

std::size_t read_character_reference(std::string_view source, EscapeContext context,
                                     std::string& out) {
  return source.starts_with("&#") ? read_numeric_reference(source, out)
                                  : read_named_reference(source, context, out);
}

[[gnu::noinline]] void append_unescaped(std::string& out, std::string_view source,
                                        EscapeContext context) {
  std::size_t copied = 0;
  std::string replacement;
  for (std::size_t at = kSpecial.find(source); at < source.size(); at = kSpecial.find(source, at)) {
    std::size_t length = 1;
    replacement.clear();
    if (source[at] == '&') {
      length = read_character_reference(source.substr(at), context, replacement);
    } else if (source[at] == '\r') {
      replacement += '\n';
      if (ascii::at(source, at + 1) == '\n') length = 2;
    } else {
      append_code_point(replacement, kReplacementCharacter);
    }
    if (length == 0) {
      ++at;
      continue;
    }
    out.append(source.substr(copied, at - copied)).append(replacement);
    copied = at += length;
  }
  out += source.substr(copied);
}

bool needs_unescaping(std::string_view source) { return kSpecial.find(source) < source.size(); }

}  // namespace sitekeep::web
