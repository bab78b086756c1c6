#include "common/net/secrets.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/net/cookie_file.hpp"
#include "common/net/request_headers.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::net {

namespace {

constexpr std::size_t kShortestSecret = 6;
/// Bounds the search that a server can cause by setting cookies.
constexpr std::size_t kMostTokens = 64;

template <typename Respell>
std::string respelled(std::string_view text, Respell respell) {
  std::string result;
  for (const char c : text) result += respell(c);
  return result;
}

std::string percent_escaped(char c) {
  static constexpr auto kUnreserved = web::ascii::kAlnum.with("-._~");
  return kUnreserved.has(c) ? std::string{c}
                            : fmt::format("%{:02X}", static_cast<unsigned char>(c));
}

std::string form_escaped(char c) { return c == ' ' ? "+" : percent_escaped(c); }

std::string html_escaped(char c) {
  switch (c) {
    case '&':
      return "&amp;";
    case '<':
      return "&lt;";
    case '>':
      return "&gt;";
    case '"':
      return "&quot;";
    default:
      return {c};
  }
}

std::string json_escaped(char c) {
  return c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
}

void add_if_token(std::vector<std::string>& secrets, std::string_view value) {
  value = web::ascii::trim(value);
  if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"')) {
    value = value.substr(1, value.size() - 2);
  }
  const bool mixed = std::ranges::any_of(value, web::ascii::is_digit) &&
                     std::ranges::any_of(value, web::ascii::is_alpha);
  // Sites keep the page to return to in a cookie.
  const auto decoded = web::percent_decode(value);
  const bool address = decoded.starts_with('/') || decoded.find("://") != std::string::npos;
  if (address || value.size() < (mixed ? 8 : 12)) return;
  add_secret(secrets, value);
  add_secret(secrets, decoded);
}

std::string_view cookie_pair_value(std::string_view pair) {
  return pair.substr(pair.find('=') + 1);  // All of a nameless one.
}

}  // namespace

bool is_ordinary_field(std::string_view name) {
  return web::ascii::is_one_of(name, {"accept",
                                      "accept-charset",
                                      "accept-encoding",
                                      "accept-language",
                                      "cache-control",
                                      "connection",
                                      "content-encoding",
                                      "content-language",
                                      "content-length",
                                      "content-type",
                                      "date",
                                      "dnt",
                                      "from",
                                      "host",
                                      "last-modified",
                                      "origin",
                                      "pragma",
                                      "referer",
                                      "transfer-encoding",
                                      "user-agent",
                                      "vary",
                                      "x-requested-with"});
}

void add_secret(std::vector<std::string>& secrets, std::string_view secret) {
  if (secret.size() < kShortestSecret) return;
  for (auto spelling :
       {std::string{secret}, respelled(secret, percent_escaped), respelled(secret, form_escaped),
        respelled(secret, html_escaped), respelled(secret, json_escaped)}) {
    if (std::ranges::find(secrets, spelling) == secrets.end())
      secrets.push_back(std::move(spelling));
  }
}

void add_cookie_tokens(std::vector<std::string>& secrets, std::string_view head) {
  if (head.find("ookie") == std::string_view::npos &&
      head.find("OOKIE") == std::string_view::npos) {
    return;
  }
  const auto limit = secrets.size() + kMostTokens;
  const auto headers = HeaderFields::parse(head);
  for (auto rest : headers.all("Cookie")) {
    while (!rest.empty() && secrets.size() < limit) {
      add_if_token(secrets, cookie_pair_value(web::ascii::take_until(rest, ';')));
    }
  }
  for (auto rest : headers.all("Set-Cookie")) {
    if (secrets.size() >= limit) break;
    add_if_token(secrets, cookie_pair_value(web::ascii::take_until(rest, ';')));
  }
}

std::vector<std::string> secrets_in(const Credentials& credentials) {
  std::vector<std::string> secrets;
  for (const auto& line : credentials.headers) {
    const auto [name, value] = split_header_line(line);
    if (is_ordinary_field(name)) continue;
    add_secret(secrets, value);
    if (web::ascii::equals(name, "cookie")) add_cookie_tokens(secrets, "GET\n" + line + "\n");
    if (web::ascii::ends_with(name, "authorization")) {
      add_secret(secrets, value.substr(value.rfind(' ') + 1));  // The token after "Bearer".
    }
  }
  if (const auto& login = credentials.basic_auth; !login.empty()) {
    add_secret(secrets, to_base64(login));
    // Some services take a key as the user name, with no password.
    add_secret(secrets, login.ends_with(':') ? login.substr(0, login.size() - 1)
                                             : login.substr(login.find(':') + 1));
  }
  add_secret(secrets, credentials.client_key_password);
  if (!credentials.cookie_file.empty()) {
    for (const auto& cookie : read_cookie_file(credentials.cookie_file)) {
      if (cookie.covers_any(credentials.origins)) add_if_token(secrets, cookie.value);
    }
  }
  return secrets;
}

}  // namespace sitekeep::net
