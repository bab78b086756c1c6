#include "report/search/amounts.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <optional>

#include "common/web/text/ascii.hpp"

namespace sitekeep::report {
namespace {

struct WrittenNumber {
  std::string whole;
  std::string mark;  ///< The point or comma before the decimals.
  std::string decimals;

  [[nodiscard]] std::string value() const { return fmt::format("{}.{:0<2},", whole, decimals); }
};

std::optional<WrittenNumber> read_number(std::string_view word) {
  static const RE2 kNumber{R"((\d+(?:\.\d{3})*)(?:([.,])(\d\d?))?)"};
  if (!web::ascii::is_digit(web::ascii::at(word, 0))) return std::nullopt;
  // Most numbers are whole, and a pattern is slow for them.
  if (web::ascii::kDigits.skip(word) == word.size()) return WrittenNumber{std::string{word}};
  WrittenNumber number;
  if (!RE2::FullMatch(word, kNumber, &number.whole, &number.mark, &number.decimals))
    return std::nullopt;
  return number;
}

bool has_sign_at(const Query::Term& term, std::size_t at) {
  static const RE2 kSign{R"([\p{Sc}%])"};
  return at < term.words.size() && RE2::FullMatch(term.words[at].text, kSign);
}

}  // namespace

std::string indexed_number(std::string_view word) {
  const auto number = read_number(word);
  return number ? number->value() + number->mark + number->decimals : std::string{word};
}

void respell_numbers(Query::Term& term) {
  for (std::size_t at = 0; at < term.words.size(); ++at) {
    auto& word = term.words[at];
    const auto number = read_number(word.text);
    if (!number) continue;
    if (word.is_prefix) {
      if (!number->mark.empty()) word.text = number->whole + '.' + number->decimals;
    } else if (number->mark.empty() || has_sign_at(term, at - 1) || has_sign_at(term, at + 1)) {
      word = {number->value(), true};
    } else {
      word.text = indexed_number(word.text);
    }
  }
}

}  // namespace sitekeep::report
