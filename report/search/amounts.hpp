#pragma once

#include <string>
#include <string_view>

#include "report/search/query.hpp"

/// How £25 finds £25.00. The index holds a number as its value with two decimals, a comma, and the
/// decimals as they were written: 4.5 as "4.50,.5". Up to that comma, it is a prefix of every other
/// spelling of the value. report/pages/scripts/query.js has the same rules.
namespace sitekeep::report {

/// `word` as the index holds it. Only a number with at most two decimals is changed.
[[nodiscard]] std::string indexed_number(std::string_view word);

/// Respells the numbers of a term for the index. A whole number, and any number beside a currency
/// or percent sign, finds its other spellings. Other numbers do not, since version 3.10 is not 3.1.
void respell_numbers(Query::Term& term);

}  // namespace sitekeep::report
