#pragma once

#include <string>
#include <string_view>

#include "common/web/url/url.hpp"

namespace sitekeep::net {

/// Which proxy a URL goes through. We choose, not libcurl, because the address guard must know.
struct Proxies {
  std::string http;
  std::string https;
  /// Host names (with their subdomains), addresses and ranges, each with an optional port, apart
  /// by commas or spaces; or "*".
  std::string exceptions;

  /// From http_proxy, https_proxy, all_proxy and no_proxy, in lower or else upper case.
  [[nodiscard]] static Proxies from_environment();

  /// Empty for a direct connection.
  [[nodiscard]] std::string proxy_for(const web::Url& url) const;
};

/// "proxy.example.com:3128": a proxy without its scheme and password, for messages.
[[nodiscard]] std::string_view proxy_name(std::string_view proxy);

}  // namespace sitekeep::net
