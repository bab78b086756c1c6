#include "common/net/retry_hints.hpp"

#include <curl/curl.h>

#include <algorithm>
#include <charconv>
#include <ctime>

namespace sitekeep::net {

namespace {

bool may_pass(Reason error) {
  return error != Reason::tls_certificate && error != Reason::tls_outdated &&
         error != Reason::too_large && error != Reason::private_address &&
         error != Reason::outside_folder;
}

}  // namespace

bool is_transient(const Exchange& exchange) {
  if (exchange.failure && may_pass(exchange.failure->kind)) return true;
  return exchange.status == 408 || exchange.status == 429 || exchange.status / 100 == 5;
}

std::optional<std::chrono::seconds> retry_after(const HeaderFields& headers, Timestamp now) {
  // Small enough to add to any clock.
  constexpr std::chrono::seconds kLongest = std::chrono::days{365};
  const auto value = headers.first("Retry-After");
  if (value.empty()) return std::nullopt;

  if (value.find_first_not_of("0123456789.") == std::string_view::npos) {
    auto seconds = static_cast<double>(kLongest.count());  // Stays if the number is out of range.
    const auto parsed = std::from_chars(value.data(), value.data() + value.size(), seconds);
    if (parsed.ec == std::errc::invalid_argument) return std::nullopt;
    return std::chrono::ceil<std::chrono::seconds>(
        std::min<std::chrono::duration<double>>(std::chrono::duration<double>{seconds}, kLongest));
  }
  const auto until = parse_http_date(value);
  if (!until) return std::nullopt;
  return std::clamp(*until - parse_http_date(headers.first("Date")).value_or(now),
                    std::chrono::seconds{0}, kLongest);
}

std::optional<Timestamp> parse_http_date(std::string_view text) {
  const std::time_t time = curl_getdate(std::string{text}.c_str(), nullptr);
  if (time < 0) return std::nullopt;
  return Timestamp{std::chrono::seconds{time}};
}

}  // namespace sitekeep::net
