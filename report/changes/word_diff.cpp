#include "report/changes/word_diff.hpp"

#include <unicode/ubrk.h>
#include <unicode/utext.h>

// dtl 1.20 assigns to a member in `void enableTrivial() const`, which Clang 19 refuses to parse.
// This moves that `const` to a return type.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wignored-qualifiers"
// clang-format off
#define enableTrivial() neverDefined(); auto enableTrivial() -> void
// clang-format on
#include <dtl/dtl.hpp>
#undef enableTrivial
#pragma GCC diagnostic pop

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "common/web/text/ascii.hpp"

namespace sitekeep::report {
namespace {

using Tokens = std::vector<std::string_view>;

/// Calls everything equal once its steps are spent, which makes dtl finish at once.
struct MeteredEquality {
  std::int64_t* steps = nullptr;

  bool impl(std::size_t a, std::size_t b) const { return --*steps < 0 || a == b; }
};

/// The tokens that also occur in the other text: only they can be aligned.
struct SharedTokens {
  std::vector<std::size_t> ids;
  std::vector<std::size_t> places;
};

std::pair<SharedTokens, SharedTokens> shared_tokens(const Tokens& before, const Tokens& after) {
  std::unordered_map<std::string_view, std::size_t> ids;
  for (std::size_t i = 0; i < before.size(); ++i) ids.try_emplace(before[i], i);
  std::vector<bool> shared(before.size());
  std::pair<SharedTokens, SharedTokens> result;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const auto found = ids.find(after[i]);
    if (found == ids.end()) continue;
    shared[found->second] = true;
    result.second.ids.push_back(found->second);
    result.second.places.push_back(i);
  }
  for (std::size_t i = 0; i < before.size(); ++i) {
    const auto id = ids.at(before[i]);
    if (!shared[id]) continue;
    result.first.ids.push_back(id);
    result.first.places.push_back(i);
  }
  return result;
}

Tokens lines_of(std::string_view text) {
  Tokens lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, web::ascii::find(text, '\n') + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

Tokens words_of(std::string_view text) {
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
    return std::move(diff_);
  }

 private:
  using Replace = void (WordDiffer::*)(std::string_view before, std::string_view after);

  /// Keeps the tokens that are common, and calls `replace` with what lies between them.
  void align(const Tokens& old_tokens, const Tokens& new_tokens, std::string_view before,
             std::string_view after, Replace replace) {
    const char* old_rest = before.data();
    const char* new_rest = after.data();
    for (const auto& [old_place, new_place] : common_places(old_tokens, new_tokens)) {
      const auto token = old_tokens[old_place];
      (this->*replace)({old_rest, token.data()}, {new_rest, new_tokens[new_place].data()});
      keep(token);
      old_rest = token.data() + token.size();
      new_rest = new_tokens[new_place].data() + token.size();
    }
    (this->*replace)({old_rest, before.data() + before.size()},
                     {new_rest, after.data() + after.size()});
  }

  std::vector<std::pair<std::size_t, std::size_t>> common_places(const Tokens& before,
                                                                 const Tokens& after) {
    const auto [old_shared, new_shared] = shared_tokens(before, after);
    std::vector<std::pair<std::size_t, std::size_t>> places;
    if (old_shared.ids.empty()) return places;
    // dtl keeps 24 bytes for each step that finds no match.
    const auto allowed = std::min<std::int64_t>(steps_, 1'500'000) + 2 * std::ssize(before);
    auto steps = allowed;
    dtl::Diff<std::size_t, std::vector<std::size_t>, MeteredEquality> diff{
        old_shared.ids, new_shared.ids, MeteredEquality{&steps}};
    diff.compose();
    steps_ = std::max<std::int64_t>(0, steps_ - (allowed - steps));
    if (steps < 0) {
      diff_.coarse = true;
      return places;
    }
    std::size_t old_index = 0;
    std::size_t new_index = 0;
    for (const auto& edit : diff.getSes().getSequence()) {
      const auto type = edit.second.type;
      if (type == dtl::SES_COMMON) {
        places.emplace_back(old_shared.places[old_index], new_shared.places[new_index]);
      }
      if (type != dtl::SES_ADD) ++old_index;
      if (type != dtl::SES_DELETE) ++new_index;
    }
    return places;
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
      align(words_of(before), words_of(after), before, after, &WordDiffer::replace_words);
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
  // What may still be spent: steps of alignment, and bytes to be split into words.
  std::int64_t steps_ = 6'000'000;
  std::size_t bytes_ = 1'000'000;
};

}  // namespace

WordDiff diff_words(std::string_view before, std::string_view after) {
  return WordDiffer{}.run(before, after);
}

}  // namespace sitekeep::report
