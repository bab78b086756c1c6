#include "common/web/url/host.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <unicode/uidna.h>

#include <array>
#include <cstdint>
#include <memory>

#include "common/web/text/ascii.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::web {
namespace {

constexpr auto kForbiddenInDomain = ascii::ByteSet{"#%/:<>?@[\\]^|\x7F"}.with_range(0, ' ');

/// Far more than DNS can carry. It bounds the work of Punycode, which is quadratic.
constexpr std::size_t kMaxUnicodeDomainBytes = 4096;

std::optional<std::string> domain_to_ascii(const std::string& domain) {
  if (ascii::all_ascii(domain)) return ascii::lowered(domain);
  if (domain.size() > kMaxUnicodeDomainBytes) return std::nullopt;

  UErrorCode status = U_ZERO_ERROR;
  const std::unique_ptr<UIDNA, decltype(&uidna_close)> idna{
      uidna_openUTS46(UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII,
                      &status),
      uidna_close};
  std::string result(domain.size() * 16, '\0');
  UIDNAInfo info = UIDNA_INFO_INITIALIZER;
  const int32_t length =
      uidna_nameToASCII_UTF8(idna.get(), domain.data(), static_cast<int32_t>(domain.size()),
                             result.data(), static_cast<int32_t>(result.size()), &info, &status);
  // The URL Standard turns CheckHyphens and VerifyDnsLength off.
  constexpr std::uint32_t kTolerated =
      UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG | UIDNA_ERROR_DOMAIN_NAME_TOO_LONG |
      UIDNA_ERROR_LEADING_HYPHEN | UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;
  if (U_FAILURE(status) || (info.errors & ~kTolerated) != 0) return std::nullopt;
  result.resize(static_cast<std::size_t>(length));
  return result;
}

/// Decimal, octal or hex. Saturates above 32 bits.
std::optional<std::uint64_t> parse_ipv4_number(std::string_view text) {
  if (text.empty()) return std::nullopt;
  int radix = text.starts_with('0') ? 8 : 10;
  if (text.starts_with("0x")) {
    radix = 16;
    text.remove_prefix(2);
  }
  std::uint64_t value = 0;
  for (const char c : text) {
    const int digit = ascii::hex_value(c);
    if (digit < 0 || digit >= radix) return std::nullopt;
    value = std::min(value * radix + digit, std::uint64_t{1} << 32U);
  }
  return value;
}

bool ends_in_number(std::string_view domain) {
  const std::string_view last = domain.substr(domain.rfind('.') + 1);
  return !last.empty() && (ascii::kDigits.skip(last) == last.size() || parse_ipv4_number(last));
}

std::optional<std::string> parse_ipv4(std::string_view text) {
  std::uint64_t address = 0;
  for (unsigned bits_left = 32; !text.empty(); bits_left -= 8) {
    const auto number = parse_ipv4_number(ascii::take_until(text, '.'));
    const unsigned width = text.empty() ? bits_left : 8;  // The last number fills what is left.
    if (!number || bits_left == 0 || (*number >> width) != 0) return std::nullopt;
    address |= *number << (bits_left - width);
  }
  return fmt::format("{}.{}.{}.{}", address >> 24U, (address >> 16U) & 255U, (address >> 8U) & 255U,
                     address & 255U);
}

/// Unlike inet_ntop, the standard never writes a dotted tail.
std::string serialize_ipv6(const std::array<std::uint16_t, 8>& pieces) {
  std::size_t gap_begin = pieces.size();
  std::size_t gap_length = 1;
  for (std::size_t i = 0, zeros = 0; i < pieces.size(); ++i) {
    zeros = pieces[i] == 0 ? zeros + 1 : 0;
    if (zeros > gap_length) {
      gap_length = zeros;
      gap_begin = i + 1 - zeros;
    }
  }
  std::string out = "[";
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (i == gap_begin) {
      out += i == 0 ? "::" : ":";
      i += gap_length - 1;
    } else {
      out += fmt::format("{:x}{}", ntohs(pieces[i]), i + 1 < pieces.size() ? ":" : "");
    }
  }
  return out + ']';
}

std::optional<std::string> parse_ipv6(std::string_view bracketed) {
  if (!bracketed.ends_with(']') || bracketed.find('\0') != std::string_view::npos) {
    return std::nullopt;
  }
  const std::string text{bracketed.substr(1, bracketed.size() - 2)};
  std::array<std::uint16_t, 8> pieces{};
  if (inet_pton(AF_INET6, text.c_str(), pieces.data()) != 1) return std::nullopt;
  return serialize_ipv6(pieces);
}

}  // namespace

std::optional<std::string> parse_host(std::string_view input) {
  if (input.starts_with('[')) return parse_ipv6(input);
  auto domain = domain_to_ascii(percent_decode(input));
  if (!domain || domain->empty() || kForbiddenInDomain.find(*domain) < domain->size()) {
    return std::nullopt;
  }
  std::string_view labels = *domain;
  if (labels.ends_with('.')) labels.remove_suffix(1);
  return ends_in_number(labels) ? parse_ipv4(labels) : domain;
}

}  // namespace sitekeep::web
