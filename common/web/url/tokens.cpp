#include "common/web/url/tokens.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "common/web/text/ascii.hpp"
#include "common/web/url/parameters.hpp"

namespace sitekeep::web {
namespace {

/// What a signed address has beside its signature.
bool is_term_of_signature(const Parameter& parameter) {
  static const RE2 kTerm{
      "(?i)expires?|expiry|exp|se|st|policy|ts|timestamp|x-(amz|goog)-(date|expires|credential)"};
  return RE2::FullMatch(std::string{parameter.name}, kTerm);
}

bool is_name_of_nonce(std::string_view name) {
  static const RE2 kNonce{
      R"((?i)csrf|xsrf|(\b|_|wp|ajax|rest|api|csp)nonces?(\b|_)|(?-i:Nonce)|^_token$)"
      R"(|authenticity_token|verificationtoken|sectok|__viewstate|__eventvalidation|form_build_id)"};
  return RE2::PartialMatch(re2::StringPiece{name.data(), name.size()}, kNonce);
}

bool is_token_parameter(const Parameter& parameter) {
  return is_named_token(parameter.name, parameter.value);
}

/// How often a digit, a small letter and a capital follow one another, a capitalised word aside.
std::size_t count_turns(std::string_view word) {
  const auto class_of = [](char c) {
    if (ascii::is_digit(c)) return 0;
    return c == ascii::lower(c) ? 1 : 2;
  };
  std::size_t turns = 0;
  for (std::size_t at = 1; at < word.size(); ++at) {
    if (!ascii::is_alnum(word[at - 1]) || !ascii::is_alnum(word[at])) continue;
    const auto [from, to] = std::pair{class_of(word[at - 1]), class_of(word[at])};
    if (from != to && (from != 2 || to != 1)) ++turns;
  }
  return turns;
}

}  // namespace

bool looks_random(std::string_view word) {
  static constexpr auto kHex = ascii::kDigits.with("abcdefABCDEF-");
  static constexpr auto kEncoded = ascii::kAlnum.with("-_+/=%.~");
  constexpr std::size_t kShortest = 8;
  constexpr std::size_t kLong = 16;
  if (word.size() < kShortest || kEncoded.skip(word) < word.size()) return false;
  if (std::ranges::none_of(word, ascii::is_alpha)) return false;
  if (kHex.skip(word) == word.size()) return true;
  return count_turns(word) * (word.size() < kLong ? 4 : 7) >= word.size();
}

bool is_named_token(std::string_view name, std::string_view value) {
  static const RE2 kLikely{
      R"((?i)(token|signature|hmac|hash|(request|trace|span|correlation|session|build|deployment))"
      R"([-_]?id|\b(sig|sid|ray|build))$)"};
  // An address or a digest on a blockchain begins with 0x, and is often called a token or a hash.
  if (value.find(' ') != std::string_view::npos || value.starts_with("0x")) return false;
  return is_name_of_nonce(name) ||
         (looks_random(value) &&
          RE2::PartialMatch(re2::StringPiece{name.data(), name.size()}, kLikely));
}

bool has_expiring_token(std::string_view address) {
  return std::ranges::any_of(parameters_of(address), [](const Parameter& parameter) {
    return is_name_of_nonce(parameter.name) || is_term_of_signature(parameter);
  });
}

std::string without_tokens(std::string_view address) {
  if (address.find('?') == std::string_view::npos ||
      std::ranges::none_of(parameters_of(address), is_token_parameter))
    return std::string{address};
  return without_parameters(address, [](const Parameter& parameter) {
    return is_token_parameter(parameter) || is_term_of_signature(parameter);
  });
}

std::string masked_address(std::string_view address) {
  static constexpr auto kWord = ascii::kAlnum.with("-_+%~");
  static const RE2 kHashedFile{R"([.-][\w-]{8,}((\.lean|\.min|\.chunk)?\.(m?js|css))\b)"};
  auto plain = without_tokens(address);
  const auto path = ascii::find(plain, '/', ascii::find(plain, ':') + 3);
  std::string masked = plain.substr(0, path);
  bool has_random = false;
  for (auto at = masked.size(); at < plain.size();) {
    const auto word =
        std::string_view{plain}.substr(at, std::max(kWord.skip(plain, at), at + 1) - at);
    // A percent-encoded name is no token.
    const bool is_random =
        std::ranges::count(word, '%') * 6 < std::ssize(word) && looks_random(word);
    has_random |= is_random;
    masked += is_random ? "*" : word;
    at += word.size();
  }
  RE2::Replace(&masked, kHashedFile, R"(.*\1)");
  return has_random ? without_parameters(masked, is_term_of_signature) : masked;
}

}  // namespace sitekeep::web
