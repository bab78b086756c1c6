#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::report {

/// What a query's writer may have meant otherwise than Query reads it. "not" may rule a word out or
/// belong to a sentence, and "|" may offer a choice or belong to a title. So a search does not
/// guess, but tells. report/pages/scripts/query_doubts.js has the same rules.
struct QueryDoubts {
  struct Cause {
    std::string message;  ///< Its key.
    std::string text;     ///< The part of the query.
    bool operator==(const Cause&) const = default;
  };
  std::vector<Cause> causes;
  std::string respelled;    ///< The other reading, as a query. Empty if there is no single one.
  bool is_unclear = false;  ///< False if the only causes are signs in quotes, which are deliberate.
};

[[nodiscard]] QueryDoubts doubts_in_query(std::string_view typed);

/// A statement of absence was asked for, with a query that is unclear.
struct UnclearQuery : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

/// The query with any ending for each term, so that "late fees" becomes "late fee*". Empty if no
/// term ends in a letter or in one decimal.
[[nodiscard]] std::string with_any_endings(std::string_view typed);

}  // namespace sitekeep::report
