#include "crawler/http/transfer.hpp"

namespace sitekeep::http {

std::string_view to_string(FetchError error) {
  switch (error) {
    case FetchError::dns:
      return "dns";
    case FetchError::connect:
      return "connect";
    case FetchError::proxy:
      return "proxy";
    case FetchError::tls_handshake:
      return "tls_handshake";
    case FetchError::tls_certificate:
      return "tls_certificate";
    case FetchError::timeout:
      return "timeout";
    case FetchError::connection_lost:
      return "connection_lost";
    case FetchError::cut_body:
      return "cut_body";
    case FetchError::bad_response:
      return "bad_response";
    case FetchError::digest_mismatch:
      return "digest_mismatch";
    case FetchError::too_large:
      return "too_large";
    case FetchError::private_address:
      return "private_address";
    case FetchError::declined:
      return "declined";
  }
  return {};
}

}  // namespace sitekeep::http
