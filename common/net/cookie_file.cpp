#include "common/net/cookie_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>

#include "common/net/credential_file.hpp"
#include "common/net/request_headers.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::net {

namespace {

namespace ascii = web::ascii;

constexpr std::size_t kMaxCookieBytes = 4096;  // Of name and value, as in browsers and libcurl.
constexpr std::size_t kCookieFields = 7;

/// The last field is the rest of the line. Unless `by_tabs`, any run of white space parts fields.
std::vector<std::string_view> split_cookie_line(std::string_view line, bool by_tabs) {
  std::vector<std::string_view> fields;
  while (!line.empty() && fields.size() + 1 < kCookieFields) {
    const auto end = by_tabs ? ascii::find(line, '\t') : ascii::kSpace.find(line);
    fields.push_back(ascii::trim(line.substr(0, end)));
    line.remove_prefix(by_tabs ? std::min(end + 1, line.size()) : ascii::kSpace.skip(line, end));
  }
  if (!line.empty()) fields.push_back(ascii::trim(line));
  return fields;
}

bool cookie_flag(std::string_view field, std::string_view position) {
  if (ascii::is_one_of(field, {"true", "false"})) return ascii::equals(field, "true");
  throw std::invalid_argument{fmt::format("the {} field must be TRUE or FALSE", position)};
}

std::string_view without_brackets(std::string_view host) {
  return host.starts_with('[') ? host.substr(1, host.size() - 2) : host;
}

std::string cookie_domain(std::string_view field) {
  if (field.starts_with('.')) field.remove_prefix(1);
  if (field == "localhost.local") return "localhost";  // As Python's cookiejar writes it.
  const bool bare_v6 = std::ranges::count(field, ':') > 1 && !field.starts_with('[');
  const auto url = web::Url::parse(bare_v6 ? fmt::format("http://[{}]/", field)
                                           : fmt::format("http://{}/", field));
  if (!url || url->path() != "/") throw std::invalid_argument{"the first field is not a host name"};
  return std::string{without_brackets(url->hostname())};
}

std::int64_t cookie_expiry(std::string_view field) {
  if (field.empty() || ascii::equals(field, "session")) return 0;
  double seconds = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), seconds);
  if (error != std::errc{} || end != field.data() + field.size()) {
    throw std::invalid_argument{"the fifth field must be the expiry, in seconds since 1970"};
  }
  return seconds > 0 ? static_cast<std::int64_t>(std::min(seconds, 1e15)) : 0;
}

Cookie cookie_from_fields(const std::vector<std::string_view>& fields) {
  if (fields.size() + 1 < kCookieFields) {  // An empty value may be left out.
    throw std::invalid_argument{
        "a cookie needs seven fields: domain, subdomains, path, secure, expiry, name and value"};
  }
  Cookie cookie{.domain = cookie_domain(fields[0]),
                .subdomains = cookie_flag(fields[1], "second") || fields[0].starts_with('.'),
                .path = std::string{fields[2]},
                .secure = cookie_flag(fields[3], "fourth"),
                .expires = cookie_expiry(fields[4]),
                .name = std::string{fields[5]},
                .value = std::string{fields.size() == kCookieFields ? fields[6] : ""}};
  if (!cookie.path.starts_with('/')) {
    throw std::invalid_argument{"the third field must be a path that starts with /"};
  }
  if (has_control_character(cookie.path + cookie.name + cookie.value) ||
      cookie.value.find('\t') != std::string::npos) {
    throw std::invalid_argument{"the cookie has a control character, or more than seven fields"};
  }
  if (cookie.name.size() + cookie.value.size() > kMaxCookieBytes) {
    throw std::invalid_argument{"the cookie is longer than 4,096 bytes"};
  }
  return cookie;
}

Cookie parse_cookie_line(std::string_view line) {
  try {
    return cookie_from_fields(split_cookie_line(line, true));
  } catch (const std::invalid_argument&) {
    // Pasting turns tabs into spaces, and people add tabs to line up columns.
    return cookie_from_fields(split_cookie_line(line, false));
  }
}

}  // namespace

bool Cookie::covers_any(const std::vector<std::string>& origins) const {
  return std::ranges::any_of(origins, [&](const auto& origin) {
    const auto url = web::Url::parse(origin);
    if (!url) return false;
    const auto host = without_brackets(url->hostname());
    return host == domain || (subdomains && host.ends_with("." + domain));
  });
}

std::string Cookie::line() const {
  return fmt::format("{}\t{}\t{}\t{}\t{}\t{}\t{}", domain, subdomains ? "TRUE" : "FALSE", path,
                     secure ? "TRUE" : "FALSE", expires, name, value);
}

std::vector<Cookie> parse_cookie_file(std::string_view bytes) {
  constexpr std::string_view kHttpOnly = "#httponly_";
  std::string text{bytes};
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  if (const auto start = ascii::trim(text);
      start.starts_with('{') || (start.starts_with('[') && start.ends_with(']'))) {
    throw std::invalid_argument{"this is JSON; export the cookies in the Netscape format instead"};
  }

  std::vector<Cookie> cookies;
  std::size_t number = 0;
  for (std::string_view rest = text; !rest.empty();) {
    auto line = ascii::trim(ascii::take_until(rest, '\n'));
    ++number;
    if (ascii::starts_with(line, kHttpOnly)) line.remove_prefix(kHttpOnly.size());
    if (line.empty() || line.starts_with('#')) continue;
    try {
      auto cookie = parse_cookie_line(line);
      // libcurl cannot send a nameless cookie, and a browser's export may hold other sites'.
      if (!cookie.name.empty()) cookies.push_back(std::move(cookie));
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument{fmt::format("line {}: {}", number, error.what())};
    }
  }
  return cookies;
}

std::vector<Cookie> read_cookie_file(const std::filesystem::path& path) {
  const auto bytes = read_credential_file(path);
  try {
    return parse_cookie_file(bytes);
  } catch (const std::invalid_argument& error) {
    throw std::invalid_argument{fmt::format("{}: {}", path.string(), error.what())};
  }
}

}  // namespace sitekeep::net
