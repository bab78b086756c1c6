#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/phrase/mapped_text.hpp"

namespace sitekeep::report {

inline constexpr std::size_t kLongestQuery = 2000;

/// A match, and the words around it on one line.
struct Snippet {
  std::string before;
  std::string match;
  std::string after;
};

/// The words of a text as the index holds them, with a space after each.
[[nodiscard]] std::string indexed_words(std::string_view text);

/// AND joins two terms only in a query that is not all in capitals, as TERMS AND CONDITIONS is.
[[nodiscard]] bool has_small_letters(std::string_view query);

/// What a person typed: words, "quoted phrases", -unwanted ones, OR, AND, and a * for any ending.
/// Nothing is a syntax error, but see doubts_in_query().
class Query {
 public:
  /// Words that must stand in a row.
  struct Term {
    struct Token {
      std::string text;  ///< As in indexed_words().
      bool is_prefix = false;
    };
    std::vector<Token> words;
    std::string typed;
  };

  /// Throws std::invalid_argument beyond kLongestQuery bytes.
  explicit Query(std::string_view typed);

  /// Whether it names nothing to look for.
  [[nodiscard]] bool empty() const { return wanted_.empty(); }
  /// A hit holds one term of each.
  [[nodiscard]] const std::vector<std::vector<Term>>& wanted() const { return wanted_; }
  [[nodiscard]] const std::vector<Term>& unwanted() const { return unwanted_; }
  /// For FTS5.
  [[nodiscard]] std::string match() const;
  /// The same, for all its terms in a row. Empty if that adds nothing to match().
  [[nodiscard]] std::string match_in_a_row() const;
  /// Whether the text is a hit; with several plain terms, one in which they stand in a row.
  [[nodiscard]] bool stands_in(std::string_view text) const;
  /// Where the terms stand in a row, or else where the first of them stands.
  [[nodiscard]] std::optional<Snippet> snippet_of(std::string_view text) const;

  /// Each place where the terms stand in a row, or else each where one of them stands. They are in
  /// order, and do not overlap.
  [[nodiscard]] std::vector<content::TextSpan> places_in(std::string_view text) const;

  /// Each line in which a wanted term stands, whole and in their order.
  [[nodiscard]] std::string passages_of(std::string_view text) const;

 private:
  [[nodiscard]] std::vector<Term> wanted_terms() const;

  std::vector<std::vector<Term>> wanted_;
  std::vector<Term> unwanted_;
  Term in_a_row_;
};

}  // namespace sitekeep::report
