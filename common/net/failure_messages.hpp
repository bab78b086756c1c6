#pragma once

#include <string_view>

#include "common/net/client.hpp"

namespace sitekeep::net {

/// What is known of a transfer that ended badly.
struct Breakdown {
  int curl_code = 0;        ///< 0 where libcurl saw nothing wrong, but the head never ended.
  std::string_view detail;  ///< libcurl's error text.
  int system_error = 0;     ///< An errno value, or 0.
  long verify_result = 0;   ///< OpenSSL's verdict on the server's certificate.
  long tunnel_status = 0;   ///< The proxy's answer to CONNECT, or 0.
  std::string_view proxy;   ///< Empty for a direct connection.
  bool heard_anything = false;
};

/// Names the kind of failure, with a sentence for a person. It holds no secret.
[[nodiscard]] FetchFailure explain(const Breakdown& breakdown, const web::Url& url,
                                   const Exchange& exchange, const ClientOptions& options);

/// `address` is where the URL's host turned out to lie; it may be empty.
[[nodiscard]] FetchFailure refuse_private(const web::Url& url, std::string_view address);

/// The proxy answered with `status` in place of passing the request on.
[[nodiscard]] FetchFailure proxy_refusal(std::string_view proxy, long status);

}  // namespace sitekeep::net
