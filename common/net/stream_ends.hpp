#pragma once

#include <memory>

struct ssl_st;

/// Private to this library.
namespace sitekeep::net {

// We read the headers of the frames by standing between libcurl and OpenSSL's SSL_read. In a build
// where that is not possible, each HTTP/2 body without a length gets a warning that it may be
// incomplete. So does an HTTP/1 body without a length whose TLS connection broke off where it could
// have been closed.

/// Whether the server has ended an HTTP/2 stream with END_STREAM. Only that shows that a body
/// without a length is whole (RFC 9113, 8.1). libcurl also reports success when a stream is reset
/// with NO_ERROR in the middle of its body, so we watch the frames ourselves.
struct StreamEnd {
  bool has_come = false;
};

/// Of the response that began last on the connection. It is kept up to date by the thread that
/// reads the connection, and may outlive it. Null if no HTTP/2 response was seen there.
[[nodiscard]] std::shared_ptr<const StreamEnd> watch_stream_end(const ssl_st* connection);

}  // namespace sitekeep::net
