#include "common/content/phrase/word_sequence.hpp"

#include <re2/re2.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <span>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/text/utf8.hpp"

namespace sitekeep::content {
namespace {

using Letter = WordSequence::Letter;

/// In rising order, so that the worst part of a place decides.
enum class Fit { certain, doubtful, none };

constexpr auto kSpaceOrTag = web::ascii::kSpace.with("\2\3");

/// Gives each letter of folded_letters().
void each_letter(std::string_view text, const auto& visit) {
  Letter next;
  std::size_t last_end = 0;
  bool after_gap = false;
  each_character(text, [&](const Character& character) {
    const bool parts_number = character.role == CharacterRole::letter &&
                              (character.folded == "." || character.folded == ",");
    if (parts_number || character.role == CharacterRole::gap) {
      after_gap = true;
      next.in_number = parts_number;
      return;
    }
    next.role = character.role;
    next.span = {character.begin, character.end};
    // One character, such as ™, may fold to a gap and to letters.
    if (after_gap)
      next.gap =
          character.begin > last_end ? text.substr(last_end, character.begin - last_end) : " ";
    visit(next);
    next = {.offset = next.offset + character.folded.size()};
    last_end = character.end;
    after_gap = false;
  });
}

UChar32 character_of(const Letter& letter, std::string_view text) {
  auto at = letter.span.begin;
  return static_cast<UChar32>(web::read_code_point(text, at));
}

bool is_in_script(const Letter& letter, std::string_view text, UScriptCode script) {
  const auto character = character_of(letter, text);
  return uscript_hasScript(character, script) != 0;
}

bool is_only_inline_tags(std::string_view gap) {
  return gap.find_first_not_of(kInlineTag) == std::string_view::npos;
}

bool is_hyphenation(std::string_view gap) {
  std::string plain{gap};
  std::erase(plain, kInlineTag);
  std::ranges::replace(plain, kOtherTag, '\n');
  return line_end_hyphen(plain) == plain.size();
}

std::size_t count_punctuation(std::string_view gap) {
  std::size_t count = 0;
  for (std::size_t at = 0; at < gap.size();) {
    const bool is_tag = kSpaceOrTag.has(gap[at]);
    if (u_isUWhiteSpace(static_cast<UChar32>(web::read_code_point(gap, at))) == 0 && !is_tag)
      ++count;
  }
  return count;
}

/// Whether what parts two letters in the text is what parts them in the wanted words.
Fit fit_of_gap(const Letter& wanted, const Letter& before, const Letter& met, bool is_digit) {
  constexpr std::size_t kMostPunctuation = 4;  // As in "Ann", "Lee".
  const auto punctuation = count_punctuation(met.gap);
  if (punctuation > count_punctuation(wanted.gap) + kMostPunctuation) return Fit::none;
  if (before.role != CharacterRole::letter || met.role != CharacterRole::letter)
    return wanted.gap.empty() && punctuation > 0 ? Fit::none : Fit::certain;
  if (wanted.in_number) return met.in_number ? Fit::certain : Fit::none;
  if (!wanted.gap.empty()) return met.gap.empty() ? Fit::doubtful : Fit::certain;
  if (is_only_inline_tags(met.gap) || is_hyphenation(met.gap)) return Fit::certain;
  return is_digit && punctuation == 1 ? Fit::doubtful : Fit::none;  // A phone number, perhaps.
}

/// Korean joins titles and particles to a name: 김민수는, 김민수님께서, 김민수입니다.
bool is_korean_ending(const std::string& ending) {
  static const RE2 kEnding{
      "(?:선생|교수|박사|대표|사장|회장|이사|부장|차장|과장|팀장|실장|대리|주임|주무관|사무관|기자|"
      "의원|위원|"
      "변호사|학생|고객|회원|군|양)?(?:씨|님)?(?:들|네)?"
      "(?:은|는|이|가|을|를|의|에|에게|께|한테|서|와|과|랑|하고|도|만|로|으로|부터|까지|보다|처럼|"
      "같이|마저|"
      "조차|밖에|뿐|나|든|야|아|여|요|예요|에요|다|며|고|인|라|란|라는|라고|라면|라도|"
      "(?:입니|이었|였|인데|인지|인가|이지|이므|임을).*){0,4}"};
  return RE2::FullMatch(ending, kEnding);
}

/// One place at which the folded letters are the wanted ones.
class Candidate {
 public:
  /// `letters` are those near it, and its own run from `first` up to `end`.
  Candidate(std::string_view text, std::span<const Letter> letters, std::size_t first,
            std::size_t end)
      : text_{text}, letters_{letters}, first_{first}, end_{end} {}

  [[nodiscard]] Fit fit(std::span<const Letter> wanted) const {
    auto worst = std::max(fit_of_edge(first_), fit_of_edge(end_));
    for (std::size_t index = 1; index < wanted.size(); ++index) {
      const auto& met = letters_[first_ + index];
      worst = std::max(worst, fit_of_gap(wanted[index], letters_[first_ + index - 1], met,
                                         web::ascii::is_digit(text_[met.span.begin])));
    }
    // Beside a byte that could not be decoded, nobody knows whether the word goes on.
    const auto [begin, end] = span();
    const auto before = text_.substr(0, begin);
    const auto after = text_.substr(end);
    const bool is_blurred = before.ends_with("\uFFFD") || after.starts_with("\uFFFD");
    return std::max(worst, is_blurred ? Fit::doubtful : Fit::certain);
  }

  [[nodiscard]] TextSpan span() const {
    return {letters_[first_].span.begin, letters_[end_ - 1].span.end};
  }

  [[nodiscard]] std::size_t word_end() const {
    auto end = end_;
    while (joins(end, USCRIPT_HANGUL)) ++end;
    if (joins(end, USCRIPT_HAN)) ++end;
    return letters_[end - 1].span.end;
  }

 private:
  /// Whether this letter and the one before are in that script, with nothing between them.
  [[nodiscard]] bool joins(std::size_t index, UScriptCode script) const {
    return index < letters_.size() && letters_[index].gap.empty() &&
           is_in_script(letters_[index], text_, script) &&
           is_in_script(letters_[index - 1], text_, script);
  }

  /// Whether a word ends before this letter.
  [[nodiscard]] Fit fit_of_edge(std::size_t index) const {
    constexpr std::size_t kDigitsOfPhoneNumber = 7;
    if (index == 0 || index == letters_.size()) return Fit::certain;
    const auto& letter = letters_[index];
    if (joins(index, USCRIPT_HANGUL)) {
      const auto ending = text_.substr(span().end, word_end() - span().end);
      return index == end_ && is_korean_ending(to_nfc(ending)) ? Fit::certain : Fit::doubtful;
    }
    if (joins(index, USCRIPT_KATAKANA)) return Fit::doubtful;
    if (letter.role != CharacterRole::letter || letters_[index - 1].role != CharacterRole::letter)
      return Fit::certain;
    // In a CSV file, a comma parts two numbers.
    if (letter.in_number)
      return letter.gap == "," && end_ - first_ >= kDigitsOfPhoneNumber ? Fit::certain : Fit::none;
    if (letter.gap.empty()) return Fit::none;
    // <b>Jo</b>ann is one word, but <b>Author</b>Ann is two.
    return is_only_inline_tags(letter.gap) && u_islower(character_of(letter, text_)) != 0
               ? Fit::doubtful
               : Fit::certain;
  }

  std::string_view text_;
  std::span<const Letter> letters_;
  std::size_t first_;
  std::size_t end_;
};

/// Only these are kept, since a letter takes many times the room of its bytes.
std::vector<Letter> letters_near(std::string_view text, const std::vector<std::size_t>& offsets,
                                 std::size_t length) {
  constexpr std::size_t kReach = 48;
  std::vector<Letter> letters;
  auto next = offsets.begin();
  each_letter(text, [&](const Letter& letter) {
    while (next != offsets.end() && letter.offset > *next + length + kReach) ++next;
    if (next != offsets.end() && letter.offset + kReach >= *next) letters.push_back(letter);
  });
  return letters;
}

}  // namespace

WordSequence::WordSequence(std::string_view words)
    : words_{std::make_shared<const std::string>(words)}, folded_{folded_letters(words)} {
  each_letter(*words_, [&](const Letter& letter) { wanted_.push_back(letter); });
}

std::vector<WordSequence::Place> WordSequence::find_in(std::string_view text) const {
  const auto folded = folded_letters(text);
  std::vector<std::size_t> offsets;
  for (auto at = folded.find(folded_); at != std::string::npos && !folded_.empty();
       at = folded.find(folded_, at + 1))
    offsets.push_back(at);
  if (offsets.empty()) return {};

  const auto letters = letters_near(text, offsets, folded_.size());
  const auto index_at = [&](std::size_t offset) {
    return static_cast<std::size_t>(std::ranges::lower_bound(letters, offset, {}, &Letter::offset) -
                                    letters.begin());
  };
  std::vector<Place> places;
  std::size_t taken = 0;
  for (const auto offset : offsets) {
    const auto first = index_at(offset);
    const auto end = index_at(offset + folded_.size());
    if (first < taken || end - first != wanted_.size() || letters[first].offset != offset) continue;
    const Candidate candidate{text, letters, first, end};
    const auto fit = candidate.fit(wanted_);
    if (fit == Fit::none) continue;
    places.push_back({candidate.span(), candidate.word_end(), fit == Fit::certain});
    if (fit == Fit::certain) taken = end;
  }
  return places;
}

}  // namespace sitekeep::content
