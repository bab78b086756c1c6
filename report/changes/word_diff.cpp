#include "report/changes/word_diff.hpp"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

#include <algorithm>
#include <stdexcept>

#include "common/web/text/ascii.hpp"
#include "report/changes/alignment.hpp"

namespace sitekeep::report {
namespace {

Tokens unicode_words(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUTextPointer units{
      utext_openUTF8(nullptr, text.data(), std::ssize(text), &status)};
  const icu::LocalUBreakIteratorPointer breaks{ubrk_open(UBRK_WORD, "", nullptr, 0, &status)};
  ubrk_setUText(breaks.getAlias(), units.getAlias(), &status);
  if (U_FAILURE(status)) throw std::runtime_error{std::string{"ICU: "} + u_errorName(status)};
  Tokens words;
  std::size_t begin = 0;
  for (auto end = ubrk_next(breaks.getAlias()); end != UBRK_DONE;
       end = ubrk_next(breaks.getAlias())) {
    words.push_back(text.substr(begin, static_cast<std::size_t>(end) - begin));
    begin = static_cast<std::size_t>(end);
  }
  return words;
}

class WordDiffer {
 public:
  WordDiff run(std::string_view before, std::string_view after) {
    align(lines_of(before), lines_of(after), before, after, &WordDiffer::replace_lines);
    flush();
    diff_.coarse |= aligner_.has_given_up();
    return std::move(diff_);
  }

 private:
  using Replace = void (WordDiffer::*)(std::string_view before, std::string_view after);

  /// Keeps the tokens that are common, and calls `replace` with what lies between them.
  void align(const Tokens& old_tokens, const Tokens& new_tokens, std::string_view before,
             std::string_view after, Replace replace) {
    const char* old_rest = before.data();
    const char* new_rest = after.data();
    for (const auto& [old_place, new_place] : aligner_.common_places(old_tokens, new_tokens)) {
      const auto token = old_tokens[old_place];
      (this->*replace)({old_rest, token.data()}, {new_rest, new_tokens[new_place].data()});
      keep(token);
      old_rest = token.data() + token.size();
      new_rest = new_tokens[new_place].data() + token.size();
    }
    (this->*replace)({old_rest, before.data() + before.size()},
                     {new_rest, after.data() + after.size()});
  }

  void replace_lines(std::string_view before, std::string_view after) {
    if (before.empty() || after.empty()) {
      replace_words(before, after);
      return;
    }
    // Minified files are one long line, of which little may differ.
    const auto head = common_words(before.begin(), before.end(), after.begin(), after.end());
    keep(before.substr(0, head));
    before.remove_prefix(head);
    after.remove_prefix(head);
    const auto tail = common_words(before.rbegin(), before.rend(), after.rbegin(), after.rend());
    const auto ending = before.substr(before.size() - tail);
    before.remove_suffix(tail);
    after.remove_suffix(tail);

    if (const auto size = before.size() + after.size(); size <= bytes_) {
      bytes_ -= size;
      align(unicode_words(before), unicode_words(after), before, after, &WordDiffer::replace_words);
    } else {
      diff_.coarse = true;
      replace_words(before, after);
    }
    keep(ending);
  }

  /// How many bytes the ranges begin with alike, up to a place where a word surely ends.
  template <typename Iterator>
  static std::size_t common_words(const Iterator& begin, const Iterator& end, const Iterator& other,
                                  const Iterator& other_end) {
    constexpr web::ascii::ByteSet kWordEnds{" \n(){}<>"};
    auto stop = std::mismatch(begin, end, other, other_end).first;
    while (stop != begin && !kWordEnds.has(*(stop - 1))) --stop;
    return static_cast<std::size_t>(stop - begin);
  }

  void replace_words(std::string_view before, std::string_view after) {
    if (before.empty() && after.empty()) return;
    // A lone space between two edits would chop a rewritten phrase into confetti.
    if (same_ == " " && !(removed_.empty() && added_.empty())) {
      removed_ += same_;
      added_ += same_;
      same_.clear();
    }
    if (!same_.empty()) flush();
    removed_ += before;
    added_ += after;
  }

  void keep(std::string_view text) { same_ += text; }

  void flush() {
    const auto emit = [&](Piece::Kind kind, std::string& text) {
      if (!text.empty()) diff_.pieces.push_back({kind, std::move(text)});
      text.clear();
    };
    emit(Piece::Kind::removed, removed_);
    emit(Piece::Kind::added, added_);
    emit(Piece::Kind::same, same_);
  }

  WordDiff diff_;
  // The last edit, and what has been alike since.
  std::string removed_;
  std::string added_;
  std::string same_;
  Aligner aligner_;
  std::size_t bytes_ = 1'000'000;  ///< How many may still be split into words.
};

}  // namespace

WordDiff diff_words(std::string_view before, std::string_view after) {
  return WordDiffer{}.run(before, after);
}

}  // namespace sitekeep::report
