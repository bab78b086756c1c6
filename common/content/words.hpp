#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

/// What a search and an erasure take for a word. report/pages/scripts/query.js has the same rules.
namespace sitekeep::content {

enum class CharacterRole {
  letter,    ///< Or a digit, or the point or comma inside a number.
  unspaced,  ///< Of Korean, Chinese, Japanese, Thai and the like, which do not mark a word's end.
  sign,      ///< A currency or percent sign, which is a word by itself.
  gap,
};

struct Character {
  CharacterRole role = CharacterRole::gap;
  std::string_view folded;  ///< Without case, accents, ligatures and width. Valid during the visit.
  std::size_t begin = 0;    ///< Where it stands in the text.
  std::size_t end = 0;
};

/// A ligature gives several characters with one place, and a soft hyphen gives none.
void each_character(std::string_view text, const std::function<void(const Character&)>& visit);

/// The folded bytes of all characters but the gaps and the points and commas inside numbers. This
/// is several times quicker than each_character().
[[nodiscard]] std::string folded_letters(std::string_view text);

/// Parts two readings of one file. No phrase runs across it.
inline constexpr char kEndOfReading = '\0';

/// What stands between the two characters of a pair, from the widest to the narrowest.
enum class Joint {
  punctuation,
  space,
  none,  ///< Or a line's end, or the space in a word that is spread out, as 공 고.
};

struct Word {
  std::string_view folded;  ///< As in a Character.
  std::size_t begin = 0;
  std::size_t end = 0;
  std::optional<Joint> joint;  ///< Of a pair.
  bool ends_run = false;       ///< It is the last character of a run that is cut into pairs.
};

/// A word is a run of letters and digits, a number such as 1,200.50, which is given as 1200.50, or
/// a sign. In an unspaced script, each character is given with the one after it, whatever gap parts
/// them, since writers space such words as they like and lines wrap anywhere. A kEndOfReading gives
/// the word ".".
void each_word(std::string_view text, const std::function<void(const Word&)>& visit);

/// The length of the hyphen that `text` starts with, and of the white space after it, if a line
/// ends there. Otherwise 0.
[[nodiscard]] std::size_t line_end_hyphen(std::string_view text);

}  // namespace sitekeep::content
