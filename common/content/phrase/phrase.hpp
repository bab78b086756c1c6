#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/phrase/word_sequence.hpp"

namespace sitekeep::content {

/// What stands in a redacted copy where the words stood.
inline constexpr std::string_view kRedaction = "[erased]";

/// One place at which a text holds the words, decoded and without tags.
struct PhraseMatch {
  std::string before;
  std::string words;   ///< As they are spelt there.
  std::string ending;  ///< See WordSequence::Place::word_end.
  std::string after;
  bool is_certain = true;
};

/// Words to find in any source text: in any letter case, in the escapes of HTML, URLs, JavaScript
/// and CSS, across tags and inside them. Any thread may call.
class Phrase {
 public:
  /// Throws std::invalid_argument if the words are too short or too long, or hold no letter.
  explicit Phrase(std::string_view words);

  // `text` is UTF-8. `charset` is that of its file, in which its URLs may be escaped.

  [[nodiscard]] std::vector<PhraseMatch> find_in(std::string_view text,
                                                 std::string_view charset = {}) const;
  /// Whether a match is certain.
  [[nodiscard]] bool stands_in(std::string_view text) const;
  /// Replaces each certain match. Tags, quotes and brackets between its words stay, so that a page
  /// keeps its shape.
  [[nodiscard]] std::string redact(std::string_view text, std::string_view charset = {}) const;

  /// For bytes that name no charset, or the wrong one: each charset in which a part of the words
  /// stands there, with the offset from which to decode.
  [[nodiscard]] std::map<std::string_view, std::size_t> charsets_in(std::string_view bytes) const;

  /// Whether so few letters would also turn up in random bytes.
  [[nodiscard]] bool occurs_by_chance() const;

 private:
  struct Located {
    PhraseMatch match;
    std::vector<TextSpan> pieces;  ///< What must go from the text. Never empty.
  };

  [[nodiscard]] std::vector<Located> locate(std::string_view text, std::string_view charset) const;
  void locate_unescaped(std::string_view text, std::vector<Located>& found) const;

  std::string words_;
  WordSequence sequence_;
  std::multimap<std::string_view, std::string> samples_;  ///< By charset.
};

}  // namespace sitekeep::content
