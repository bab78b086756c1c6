#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "crawler/web/url.hpp"
#include "storage/capture_info.hpp"
#include "storage/header_fields.hpp"
#include "storage/spool.hpp"
#include "storage/timestamp.hpp"

namespace sitekeep::http {

enum class Method { get, head, post };

struct Request {
  web::Url url;
  Method method = Method::get;
  /// Whole lines, as "If-None-Match: \"x\"". One that holds a control character is dropped.
  std::vector<std::string> headers;
  std::string body;  ///< Of a POST.
  /// Stop, with FetchError::declined, once the head shows a 200 whose Content-Type is HTML.
  bool decline_html = false;
};

enum class FetchError {
  dns,
  connect,
  proxy,
  tls_handshake,    ///< The server does not speak TLS with us.
  tls_certificate,  ///< Its certificate is not trusted, or it refuses ours.
  timeout,
  connection_lost,  ///< Before or within the head.
  cut_body,
  bad_response,  ///< Not HTTP.
  digest_mismatch,
  too_large,
  private_address,
  declined,
};

/// The stable code for a manifest's `reason`: the enumerator's name.
[[nodiscard]] std::string_view to_string(FetchError error);

struct FetchFailure {
  FetchError kind;
  /// For a person: "the connection closed after 400 of 1,000 bytes".
  std::string message;
};

/// One request and whatever came back. Redirects are not followed.
struct Exchange {
  storage::Timestamp started_at;
  /// As sent, secrets included. Empty if nothing was sent.
  std::string request_head;
  /// The final response's head as received, without 1xx blocks. Empty unless it came whole.
  std::string response_head;
  storage::HeaderFields headers;  ///< `response_head`, parsed.
  int status = 0;
  /// De-chunked, but still content-encoded. Partial if there is a failure.
  storage::Spool body;
  std::string body_sha256;
  std::string address;  ///< The peer's IP address.
  /// The TLS chain as PEM; given for the first successful exchange with each origin only.
  std::vector<std::string> certificates;
  std::optional<FetchFailure> failure;
};

}  // namespace sitekeep::http
