#include "common/net/body_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>

#include "common/base/codec.hpp"
#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::net {

namespace {

struct DigestKind {
  std::string_view label;
  Algorithm algorithm;
  std::size_t bytes;
};

constexpr std::array kDigestKinds{
    DigestKind{"sha-256", Algorithm::sha256, 32}, DigestKind{"sha-512", Algorithm::sha512, 64},
    DigestKind{"sha", Algorithm::sha1, 20}, DigestKind{"md5", Algorithm::md5, 16}};

struct DigestClaim {
  std::string_view field;
  Algorithm algorithm;
  bool in_hex;        ///< Against the RFCs, but common.
  std::string value;  ///< Lower-case hex, or Base64 without padding.

  [[nodiscard]] bool matches(std::string_view digest) const {
    return in_hex ? to_hex(digest) == value : to_base64(digest).starts_with(value);
  }
};

/// The members of a comma-separated field.
std::vector<std::string_view> list_members(const HeaderFields& headers, std::string_view name) {
  std::vector<std::string_view> members;
  for (auto rest : headers.all(name)) {
    while (!rest.empty()) members.push_back(web::ascii::trim(web::ascii::take_until(rest, ',')));
  }
  return members;
}

std::optional<std::uint64_t> parse_length(std::string_view text) {
  std::uint64_t length = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), length);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return length;
}

void add_claim(std::vector<DigestClaim>& claims, std::string_view field, std::string_view label,
               std::string_view text) {
  static constexpr auto kBase64 = web::ascii::kAlnum.with("+/");
  const auto* kind = std::ranges::find_if(
      kDigestKinds, [&](const auto& known) { return web::ascii::equals(label, known.label); });
  if (kind == kDigestKinds.end()) return;
  text = web::ascii::trim(text.substr(0, text.find(';')));
  text.remove_prefix(std::min(text.find_first_not_of(":\""), text.size()));
  text = text.substr(0, text.find_last_not_of(":\"=") + 1);

  const auto is_hex = [](char c) { return web::ascii::hex_value(c) >= 0; };
  if (text.size() == 2 * kind->bytes && std::ranges::all_of(text, is_hex)) {
    claims.push_back({field, kind->algorithm, true, web::ascii::lowered(text)});
  } else if (text.size() == (4 * kind->bytes + 2) / 3 && kBase64.skip(text) == text.size()) {
    claims.push_back({field, kind->algorithm, false, std::string{text}});
  }
}

void add_claims(std::vector<DigestClaim>& claims, const HeaderFields& headers, int status) {
  for (const std::string_view field : {"Content-Digest", "Repr-Digest", "Digest"}) {
    if (status == 206 && field != "Content-Digest") continue;  // Those cover the whole resource.
    for (auto member : list_members(headers, field)) {
      const auto label = web::ascii::trim(web::ascii::take_until(member, '='));
      add_claim(claims, field, label, member);
    }
  }
  for (const auto value : headers.all("Content-MD5"))
    add_claim(claims, "Content-MD5", "md5", value);
}

std::string digest_as_sent(const Exchange& exchange, Algorithm algorithm) {
  Hasher hasher{algorithm};
  exchange.body.read_all([&](std::string_view bytes) { hasher.update(bytes); });
  return hasher.raw();
}

/// Empty if the body has no coding, or does not decode within a bound that keeps a bomb cheap.
std::string digest_when_decoded(const Exchange& exchange, Algorithm algorithm) {
  constexpr std::uint64_t kMostDecoded = 100'000'000;
  const auto coding = exchange.headers.joined("Content-Encoding");
  if (coding.empty()) return {};
  Hasher hasher{algorithm};
  std::uint64_t size = 0;
  try {
    ContentDecoder decoder{coding, [&](std::string_view bytes) {
                             size += bytes.size();
                             if (size > kMostDecoded) throw DecodeError{"too large"};
                             hasher.update(bytes);
                           }};
    exchange.body.read_all([&](std::string_view bytes) { decoder.write(bytes); });
    decoder.finish();
  } catch (const DecodeError&) {
    return {};
  }
  return hasher.raw();
}

}  // namespace

std::optional<std::uint64_t> announced_length(const HeaderFields& headers) {
  const auto lengths = list_members(headers, "Content-Length");
  const auto codings = list_members(headers, "Transfer-Encoding");
  const auto is_chunked = [](auto coding) { return web::ascii::equals(coding, "chunked"); };
  if (lengths.empty() || std::ranges::any_of(codings, is_chunked)) return std::nullopt;
  return parse_length(lengths.front());
}

std::optional<FetchFailure> check_framing(const HeaderFields& headers) {
  for (const auto coding : list_members(headers, "Transfer-Encoding")) {
    if (web::ascii::is_one_of(coding, {"gzip", "x-gzip", "deflate", "compress", "br", "zstd"})) {
      return FetchFailure{
          Reason::bad_response,
          fmt::format("the server used the transfer coding {}, which was not offered", coding)};
    }
  }
  const auto length = announced_length(headers);
  const auto differs = [&](auto other) { return parse_length(other) != length; };
  if (length && std::ranges::any_of(list_members(headers, "Content-Length"), differs)) {
    return FetchFailure{Reason::bad_response, "the server gave two different lengths"};
  }
  return std::nullopt;
}

std::optional<FetchFailure> check_digests(const Exchange& exchange, const HeaderFields& trailers) {
  std::vector<DigestClaim> claims;
  add_claims(claims, exchange.headers, exchange.status);
  add_claims(claims, trailers, exchange.status);

  // One pass each, however many claims there are.
  std::map<Algorithm, std::string> as_sent;
  std::map<Algorithm, std::string> decoded;
  for (const auto& claim : claims) {
    auto& sent = as_sent[claim.algorithm];
    if (sent.empty()) sent = digest_as_sent(exchange, claim.algorithm);
    if (claim.matches(sent)) continue;
    // A proxy that compresses on the fly may pass on the digest of the plain bytes.
    auto& plain = decoded[claim.algorithm];
    if (plain.empty()) plain = digest_when_decoded(exchange, claim.algorithm);
    if (!claim.matches(plain)) {
      return FetchFailure{Reason::digest_mismatch,
                          fmt::format("the body ({}) does not match the server's {}",
                                      format_count(exchange.body.size(), "byte"), claim.field)};
    }
  }
  return std::nullopt;
}

}  // namespace sitekeep::net
