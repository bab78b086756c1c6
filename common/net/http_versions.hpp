#pragma once

#include <map>
#include <string>

#include "common/net/transfer.hpp"

/// Private to this library.
namespace sitekeep::net {

/// Decides for each origin whether to offer HTTP/2, from how its exchanges went. No I/O.
///
/// A crawl offers HTTP/2 to every https server. Deliveries, alerts and time-stamps use HTTP/1.1.
/// Each decision below holds for one origin, until the run ends.
/// - If a stream is reset or its connection ends before any answer, the request is repeated at
///   once, up to four times. A POST is not, since the server may have acted on it.
/// - If a stream breaks off in its body, the record gets WARC-Truncated, and the crawl retries the
///   URL.
/// - Once three streams have broken or timed out, the origin is asked by HTTP/1.1. Every 50 sound
///   streams make up for one broken one.
/// - After the first 403, 421, 426 or 505 by HTTP/2, the request is repeated by HTTP/1.1. The
///   origin stays there if that is let in. If HTTP/1.1 later gets such a status, the origin goes
///   back to HTTP/2, provided that has ever answered.
/// - The origin is asked by HTTP/1.1 after HTTP_1_1_REQUIRED, as for a client certificate that is
///   asked for after the handshake, and for a login by NTLM or Negotiate.
class HttpVersions {
 public:
  [[nodiscard]] bool offers_http2(const std::string& origin) const;

  /// The origin can sign us in only by HTTP/1.1, or has asked for it.
  void require_http1(const std::string& origin) { origins_[origin].requires_http1 = true; }

  /// Whether the origin may have refused the request only because it came by HTTP/1.1.
  [[nodiscard]] bool may_refuse_http1(const std::string& origin, const Exchange& exchange) const;

  /// Returns whether the request should be repeated at once: HTTP/2 failed before there was any
  /// response to record, or the other version may be let in where this one was refused.
  [[nodiscard]] bool learn_from(const std::string& origin, const Exchange& exchange);

 private:
  struct Origin {
    int faults = 0;         ///< Broken streams that are not forgiven yet.
    int sound_streams = 0;  ///< Since one was last forgiven.
    bool has_answered_http2 = false;
    bool has_refused_http2 = false;
    bool requires_http1 = false;
  };

  std::map<std::string, Origin> origins_;
};

}  // namespace sitekeep::net
