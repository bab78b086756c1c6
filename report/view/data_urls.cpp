#include "report/view/data_urls.hpp"

#include "common/base/base64.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "common/web/url/url.hpp"

namespace sitekeep::report {
namespace {

std::string data_url_type(std::string_view url) {
  if (!web::ascii::starts_with(url, "data:")) return {};
  url.remove_prefix(5);
  return web::ascii::lowered(web::ascii::trim(url.substr(0, url.find_first_of(";,"))));
}

}  // namespace

bool is_inert_data_url(std::string_view url) {
  static constexpr auto kTypeBytes = web::ascii::kAlnum.with("/-.");  // No "+xml".
  const auto type = data_url_type(url);
  if (kTypeBytes.skip(type) != type.size()) return false;
  constexpr auto kFamilies = std::to_array<std::string_view>(
      {"image/", "font/", "audio/", "video/", "application/font", "application/x-font",
       "application/octet-stream", "application/vnd.ms-fontobject"});
  return std::ranges::any_of(kFamilies, [&](auto family) { return type.starts_with(family); });
}

std::optional<std::string> svg_of_data_url(std::string_view url) {
  if (data_url_type(url) != "image/svg+xml") return std::nullopt;
  const auto head = web::ascii::trim(web::ascii::take_until(url, ','));
  const auto body = web::percent_decode(url.substr(0, url.find('#')));
  return valid_utf8(web::ascii::ends_with(head, "base64") ? from_base64(body) : body);
}

}  // namespace sitekeep::report
