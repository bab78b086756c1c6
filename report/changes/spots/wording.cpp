#include "report/changes/spots/wording.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "common/web/text/ascii.hpp"
#include "common/web/url/tokens.hpp"

namespace sitekeep::report {
namespace {

std::size_t end_of_word(std::string_view text, std::size_t at) {
  static constexpr auto kAsciiWord = web::ascii::kAlnum.with("_-");
  static constexpr auto kOtherWord = web::ascii::ByteSet{""}.with_range(0x80, 0xFF);
  if (kOtherWord.has(text[at])) return kOtherWord.skip(text, at);
  if (!kAsciiWord.has(text[at])) return at + 1;
  auto end = kAsciiWord.skip(text, at);
  while (end + 1 < text.size() && (text[end] == '.' || text[end] == ',') &&
         web::ascii::is_digit(text[end - 1]) && web::ascii::is_digit(text[end + 1]))
    end = kAsciiWord.skip(text, end + 1);
  return end;
}

}  // namespace

Tokens pieces_of(std::string_view text) {
  Tokens pieces;
  for (std::size_t at = 0; at < text.size(); at += pieces.back().size())
    pieces.push_back(text.substr(at, end_of_word(text, at) - at));
  return pieces;
}

Wording wording_of(std::string_view text) {
  Wording wording;
  for (std::size_t at = 0; at < text.size();) {
    const auto piece = text.substr(at, end_of_word(text, at) - at);
    at += piece.size();
    if (web::ascii::kDigits.find(piece) < piece.size() || web::looks_random(piece) ||
        web::looks_random(piece.substr(piece.find_last_of("-_") + 1))) {
      wording.figures.push_back(piece);
      wording.form += '#';
    } else {
      wording.form += piece == "#" ? "\\#" : piece;
    }
  }
  return wording;
}

bool has_letter(std::string_view text) {
  static const RE2 kLetter{R"(\pL)"};
  return std::ranges::any_of(text, web::ascii::is_alpha) ||
         (!web::ascii::all_ascii(text) &&
          RE2::PartialMatch(re2::StringPiece{text.data(), text.size()}, kLetter));
}

bool has_label(std::string_view form) {
  static const RE2 kWord{R"(\pL{4}|[\p{Hangul}\p{Han}\p{Hiragana}\p{Katakana}]{2})"};
  return RE2::PartialMatch(re2::StringPiece{form.data(), form.size()}, kWord);
}

Fingerprint Fingerprint::with(std::string_view text) const {
  constexpr std::uint64_t kPrime = 0x100000001B3;  // FNV-1a.
  auto result = *this;
  for (const char c : text)
    result.value_ = (result.value_ ^ static_cast<unsigned char>(c)) * kPrime;
  return result.with(text.size());
}

Fingerprint Fingerprint::with(std::uint64_t number) const {
  auto result = *this;
  result.value_ = ((value_ << 5U | value_ >> 59U) ^ number) * 0x9E3779B97F4A7C15;
  result.value_ ^= result.value_ >> 32U;
  return result;
}

std::string Fingerprint::text() const { return fmt::format("{:012x}", value_ >> 16U); }

}  // namespace sitekeep::report
