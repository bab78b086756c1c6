#include "common/content/words.hpp"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "common/web/text/ascii.hpp"

namespace sitekeep::content {
namespace {

using Role = CharacterRole;

struct Folded {
  Role role;
  std::string bytes;
};

Role role_of(UChar32 character) {
  static constexpr std::array kUnspaced{USCRIPT_HAN,    USCRIPT_HIRAGANA, USCRIPT_KATAKANA,
                                        USCRIPT_HANGUL, USCRIPT_THAI,     USCRIPT_LAO,
                                        USCRIPT_KHMER,  USCRIPT_MYANMAR};
  const auto category = U_GET_GC_MASK(character);
  if (character == '%' || (category & U_GC_SC_MASK) != 0) return Role::sign;
  if ((category & (U_GC_L_MASK | U_GC_N_MASK | U_GC_M_MASK)) == 0) return Role::gap;
  const auto is_in = [&](UScriptCode script) { return uscript_hasScript(character, script) != 0; };
  return std::ranges::any_of(kUnspaced, is_in) ? Role::unspaced : Role::letter;
}

/// `bytes` are one character, with the marks that belong to it.
std::vector<Folded> fold_character(std::string_view bytes) {
  static const std::map<UChar32, std::string> kRespelled{{U'æ', "ae"}, {U'œ', "oe"}, {U'ø', "o"},
                                                         {U'ł', "l"},  {U'đ', "d"},  {U'ı', "i"}};
  UErrorCode status = U_ZERO_ERROR;
  auto text = icu::UnicodeString::fromUTF8(bytes);
  // As ™ and ², which would otherwise join the word before.
  if ((U_GET_GC_MASK(text.char32At(0)) & (U_GC_SO_MASK | U_GC_NO_MASK)) != 0)
    text = u' ' + text + u' ';
  text = icu::Normalizer2::getNFKCCasefoldInstance(status)->normalize(text, status);
  text = icu::Normalizer2::getNFDInstance(status)->normalize(text, status);
  for (int at = text.length() - 1; at >= 0; --at) {
    if (ublock_getCode(text[at]) == UBLOCK_COMBINING_DIACRITICAL_MARKS) text.remove(at, 1);
  }
  text = icu::Normalizer2::getNFCInstance(status)->normalize(text, status);
  std::vector<Folded> characters;
  for (int at = 0; at < text.length(); at = text.moveIndex32(at, 1)) {
    const auto character = text.char32At(at);
    auto& folded = characters.emplace_back(Folded{role_of(character)});
    icu::UnicodeString{character}.toUTF8String(folded.bytes);
    if (kRespelled.contains(character)) folded.bytes = kRespelled.at(character);
  }
  return characters;
}

const std::vector<Folded>& folded_character(std::string_view bytes) {
  constexpr std::size_t kMostKept = 20'000;
  thread_local std::unordered_map<std::string, std::vector<Folded>> known;
  if (known.size() > kMostKept) known.clear();
  const auto [found, is_new] = known.try_emplace(std::string{bytes});
  if (is_new) found->second = fold_character(bytes);
  return found->second;
}

/// Of the character that `text` starts with, and of its marks.
std::size_t character_length(std::string_view text) {
  constexpr std::size_t kLongest = 32;
  UErrorCode status = U_ZERO_ERROR;
  const auto* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto size = static_cast<int>(std::min(text.size(), kLongest));
  int end = 0;
  for (int next = 0; end < size; end = next) {
    UChar32 character = 0;
    U8_NEXT_OR_FFFD(bytes, next, size, character);  // NOLINT(bugprone-inc-dec-in-conditions)
    if (end > 0 && normalizer->hasBoundaryBefore(character) != 0) break;
  }
  return static_cast<std::size_t>(end);
}

bool parts_thousands(std::string_view after_comma) {
  return web::ascii::kDigits.skip(after_comma) == 3;
}

class WordCutter {
 public:
  WordCutter(std::string_view text, const std::function<void(const Word&)>& visit)
      : text_{text}, visit_{visit} {}

  void take(const Character& next) {
    if (next.role == Role::gap && next.folded != std::string_view{&kEndOfReading, 1}) {
      if (open_role_ != Role::unspaced) close();
      if (next.folded.size() != 1 || !web::ascii::is_space(next.folded.front())) {
        gap_ = Joint::punctuation;
      } else {
        gap_ = std::min(gap_, Joint::space);
        wraps_ |= next.folded == "\n";
      }
      return;
    }
    if (next.role == Role::unspaced && open_role_ == Role::unspaced) {
      visit_({open_.append(next.folded), begin_, next.end, joint_before(next)});
      open_role_ = Role::gap;
    }
    if (next.role != Role::letter || open_role_ != Role::letter) {
      starts_word_ = gap_ != Joint::none || next.begin == 0;
      close();
      open_role_ = next.role;
      begin_ = next.begin;
    }
    if (next.role == Role::gap) visit_({".", next.begin, next.end});
    if (next.folded != "," || !parts_thousands(text_.substr(next.end))) open_ += next.folded;
    end_ = next.end;
    gap_ = Joint::none;
    wraps_ = false;
  }

  void close() {
    if (open_role_ != Role::gap) visit_({open_, begin_, end_, {}, open_role_ == Role::unspaced});
    open_.clear();
    open_role_ = Role::gap;
  }

 private:
  [[nodiscard]] Joint joint_before(const Character& next) const {
    if (gap_ != Joint::space) return gap_;
    const auto rest = text_.substr(next.end);
    const bool ends_word =
        rest.empty() || (web::ascii::is_ascii(rest.front()) && !web::ascii::is_alnum(rest.front()));
    return wraps_ || (starts_word_ && ends_word) ? Joint::none : Joint::space;
  }

  std::string_view text_;
  const std::function<void(const Word&)>& visit_;
  std::string open_;
  Role open_role_ = Role::gap;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool starts_word_ = false;  ///< A gap stands before `open_`.
  Joint gap_ = Joint::none;   ///< After it.
  bool wraps_ = false;
};

Role role_of_ascii(std::string_view text, std::size_t at) {
  namespace ascii = web::ascii;
  const char c = text[at];
  const bool is_in_number = (c == '.' || c == ',') && ascii::is_digit(ascii::at(text, at - 1)) &&
                            ascii::is_digit(ascii::at(text, at + 1));
  if (ascii::is_alnum(c) || is_in_number) return Role::letter;
  return c == '$' || c == '%' ? Role::sign : Role::gap;
}

}  // namespace

void each_character(std::string_view text, const std::function<void(const Character&)>& visit) {
  for (std::size_t at = 0; at < text.size();) {
    if (web::ascii::is_ascii(text[at])) {
      const char lower = web::ascii::lower(text[at]);
      visit({role_of_ascii(text, at), {&lower, 1}, at, at + 1});
      ++at;
      continue;
    }
    const auto length = character_length(text.substr(at));
    for (const auto& [role, bytes] : folded_character(text.substr(at, length)))
      visit({role, bytes, at, at + length});
    at += length;
  }
}

std::string folded_letters(std::string_view text) {
  std::string letters;
  letters.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    if (const char c = text[at]; web::ascii::is_ascii(c)) {
      if (c != '.' && c != ',' && role_of_ascii(text, at) != Role::gap)
        letters += web::ascii::lower(c);
      ++at;
      continue;
    }
    const auto length = character_length(text.substr(at));
    for (const auto& [role, bytes] : folded_character(text.substr(at, length))) {
      if (role != Role::gap) letters += bytes;
    }
    at += length;
  }
  return letters;
}

void each_word(std::string_view text, const std::function<void(const Word&)>& visit) {
  WordCutter cutter{text, visit};
  each_character(text, [&](const Character& character) { cutter.take(character); });
  cutter.close();
}

std::size_t line_end_hyphen(std::string_view text) {
  for (const std::string_view hyphen : {"-", "\u00AD", "\u2010"}) {
    if (!text.starts_with(hyphen)) continue;
    const auto end = web::ascii::kSpace.skip(text, hyphen.size());
    if (text.substr(0, end).find('\n') != std::string_view::npos) return end;
  }
  return 0;
}

}  // namespace sitekeep::content
