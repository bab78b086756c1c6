#include "crawler/response/lasting_redirect.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "common/base/text.hpp"
#include "common/net/retry_hints.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::crawl {
namespace {

/// The members of a field that is a list, in lower case.
std::vector<std::string> members_of(const HeaderFields& head, std::string_view name) {
  std::vector<std::string> members;
  const auto list = web::ascii::lowered(head.joined(name));
  for (const auto member : split(list, ',')) {
    if (!trim(member).empty()) members.emplace_back(trim(member));
  }
  return members;
}

/// Zero if it is malformed. A larger number than 32 bits hold counts as their largest.
std::chrono::seconds delta_seconds(std::string_view text) {
  text = trim(text, "\" ");
  std::uint32_t seconds = 0;
  const auto* const end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data(), end, seconds);
  if (parsed.ec == std::errc::result_out_of_range) seconds = UINT32_MAX;
  return std::chrono::seconds{parsed.ptr == end ? seconds : 0};
}

bool is_still_fresh(const HeaderFields& head, Timestamp answered_at, Timestamp now) {
  constexpr std::string_view kMaxAge = "max-age=";
  const auto age = now - answered_at + delta_seconds(head.first("Age"));
  bool has_max_age = false;
  for (const auto& directive : members_of(head, "Cache-Control")) {
    if (directive == "no-store" || directive.starts_with("no-cache")) return false;
    if (!directive.starts_with(kMaxAge)) continue;
    if (age >= delta_seconds(std::string_view{directive}.substr(kMaxAge.size()))) return false;
    has_max_age = true;
  }
  if (has_max_age) return true;
  if (std::ranges::count(members_of(head, "Pragma"), "no-cache") > 0) return false;
  if (head.all("Expires").empty()) return true;
  const auto expires = net::parse_http_date(head.first("Expires"));
  return expires && age < *expires - net::parse_http_date(head.first("Date")).value_or(answered_at);
}

}  // namespace

bool is_lasting_redirect(const HeaderFields& head, Timestamp answered_at, Timestamp now) {
  const auto is_same_each_night = [](const std::string& field) {
    return field == "accept-encoding" || field == "user-agent";
  };
  return (head.status() == 301 || head.status() == 308) && head.all("Set-Cookie").empty() &&
         std::ranges::all_of(members_of(head, "Vary"), is_same_each_night) &&
         is_still_fresh(head, answered_at, now);
}

}  // namespace sitekeep::crawl
