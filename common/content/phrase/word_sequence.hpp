#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/phrase/mapped_text.hpp"
#include "common/content/words.hpp"

namespace sitekeep::content {

/// Finds some words in a row in plain text, which may come from without_tags(). Words and their
/// folding are those of words.hpp. Any thread may call.
class WordSequence {
 public:
  struct Place {
    TextSpan span;
    std::size_t word_end = 0;  ///< After a Korean ending, or the next character of Chinese.
    /// Otherwise the letters are there, but may belong to other words: "annlee" for "Ann Lee".
    bool is_certain = true;
  };

  explicit WordSequence(std::string_view words);

  /// How many characters of the words count. Spaces and punctuation do not.
  [[nodiscard]] std::size_t size() const { return wanted_.size(); }

  /// In order. No two certain places overlap.
  [[nodiscard]] std::vector<Place> find_in(std::string_view text) const;

  /// A character that is no gap.
  struct Letter {
    CharacterRole role = CharacterRole::gap;
    std::size_t offset = 0;  ///< Among the folded letters of its text.
    TextSpan span;
    std::string_view gap;    ///< What parts it from the letter before.
    bool in_number = false;  ///< The gap is the point or the comma of a number.
  };

 private:
  std::shared_ptr<const std::string> words_;  ///< The gaps of `wanted_` lie in it.
  std::string folded_;
  std::vector<Letter> wanted_;
};

}  // namespace sitekeep::content
