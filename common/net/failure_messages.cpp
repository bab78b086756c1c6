#include "common/net/failure_messages.hpp"

#include <curl/curl.h>
#include <fmt/format.h>
#include <openssl/x509.h>

#include <algorithm>
#include <system_error>

#include "common/base/text.hpp"
#include "common/net/body_checks.hpp"
#include "common/net/proxies.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::net {

namespace {

bool mentions(const Breakdown& breakdown, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](auto phrase) {
    return breakdown.detail.find(phrase) != std::string_view::npos;
  });
}

/// "400 of 1,000 bytes", or "400 bytes".
std::string amount_received(const Exchange& exchange) {
  const auto length = announced_length(exchange.headers);
  if (!length) return format_count(exchange.body.size(), "byte");
  return fmt::format("{} of {}", format_count(exchange.body.size()), format_count(*length, "byte"));
}

std::string in_seconds(std::chrono::duration<double> time) {
  return fmt::format("{:g} second{}", time.count(), time == std::chrono::seconds{1} ? "" : "s");
}

/// OpenSSL's own words, which follow the last colon.
std::string tls_reason(const Breakdown& breakdown) {
  const auto colon = breakdown.detail.rfind(':');
  return printable(web::ascii::trim(
      colon == std::string_view::npos ? breakdown.detail : breakdown.detail.substr(colon + 1)));
}

FetchFailure connect_failure(const Breakdown& breakdown, const web::Url& url) {
  const auto cause =
      breakdown.system_error == 0
          ? std::string{}
          : ": " + web::ascii::lowered(std::generic_category().message(breakdown.system_error));
  if (breakdown.proxy.empty()) {
    return {Reason::connect, fmt::format("could not connect to {}{}", url.host(), cause)};
  }
  return {Reason::proxy,
          fmt::format("could not connect to the proxy {}{}", proxy_name(breakdown.proxy), cause)};
}

FetchFailure certificate_failure(const Breakdown& breakdown, const web::Url& url) {
  const auto fault = [&]() -> std::string {
    if (mentions(breakdown, {"does not match", "no alternative certificate subject name"})) {
      return "was issued for another name";
    }
    switch (breakdown.verify_result) {
      case X509_V_ERR_CERT_HAS_EXPIRED:
        return "has expired";
      case X509_V_ERR_CERT_NOT_YET_VALID:
        return "is not valid yet";
      case X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT:
      case X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN:
      case X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY:
      case X509_V_ERR_UNABLE_TO_VERIFY_LEAF_SIGNATURE:
        return "is not signed by a trusted authority; to trust another, name it with --ca-file";
      default:
        return "is not trusted: " + tls_reason(breakdown);
    }
  };
  return {Reason::tls_certificate, fmt::format("the certificate of {} {}", url.host(), fault())};
}

FetchFailure handshake_failure(const Breakdown& breakdown, const web::Url& url) {
  if (mentions(breakdown, {"legacy renegotiation", "unsupported protocol", "protocol version",
                           "key too small", "legacy sigalg", "wrong signature type"})) {
    return {Reason::tls_outdated,
            fmt::format("the encryption of {} is outdated ({}); --allow-outdated-tls accepts it",
                        url.host(), tls_reason(breakdown))};
  }
  if (mentions(breakdown, {"wrong version number", "packet length too long"})) {
    return {Reason::tls_handshake,
            fmt::format("{} does not speak HTTPS on port {}", url.hostname(), url.port())};
  }
  return {Reason::tls_handshake,
          fmt::format("no secure connection to {} could be set up: {}", url.host(),
                      mentions(breakdown, {"in connection to"}) ? "the server closed the connection"
                                                                : tls_reason(breakdown))};
}

std::string timeout_message(const Breakdown& breakdown, const web::Url& url,
                            const Exchange& exchange, const ClientOptions& options) {
  if (exchange.request_head.empty()) {
    return fmt::format(
        "no connection to {} came about within {}", url.host(),
        in_seconds(std::min<std::chrono::milliseconds>(options.timeout, options.stall_timeout)));
  }
  const bool stalled = mentions(breakdown, {"too slow"});
  const auto time = in_seconds(stalled ? options.stall_timeout : options.timeout);
  if (exchange.status == 0) return fmt::format("the server did not answer within {}", time);
  if (stalled) {
    return fmt::format("the transfer stalled for {}, after {}", time, amount_received(exchange));
  }
  return fmt::format("the time limit of {} (--timeout) passed after {}", time,
                     amount_received(exchange));
}

FetchFailure lost_connection(const Breakdown& breakdown, const Exchange& exchange) {
  if (exchange.status == 0) {
    return {Reason::connection_lost, breakdown.heard_anything
                                         ? "the connection closed in the middle of the headers"
                                         : "the server closed the connection without an answer"};
  }
  if (mentions(breakdown, {"chunk"})) {
    return {Reason::cut_body,
            fmt::format("the server's answer was garbled (faulty chunks) after {}",
                        amount_received(exchange))};
  }
  return {Reason::cut_body,
          fmt::format("the connection closed after {}{}", amount_received(exchange),
                      announced_length(exchange.headers) ? "" : ", before the end of the body")};
}

/// libcurl has no one code for it: a stream is reset, or its connection ends or breaks the rules.
FetchFailure broken_stream(const Exchange& exchange) {
  if (exchange.status == 0)
    return {Reason::connection_lost, "the HTTP/2 stream broke off without an answer"};
  return {Reason::cut_body,
          fmt::format("the HTTP/2 stream broke off after {}", amount_received(exchange))};
}

/// Failures that libcurl reports under whichever code fits the moment.
std::optional<FetchFailure> refusal_behind(const Breakdown& breakdown, const web::Url& url) {
  if (breakdown.tunnel_status >= 300)
    return proxy_refusal(breakdown.proxy, breakdown.tunnel_status);
  if (mentions(breakdown, {"Unsupported proxy"})) {
    return FetchFailure{Reason::proxy,
                        "the proxy variable must look like http://proxy.example.com:3128"};
  }
  if (mentions(breakdown, {"alert certificate", "alert bad certificate", "alert unknown ca",
                           "alert unsupported certificate"})) {
    return FetchFailure{
        Reason::tls_certificate,
        fmt::format("{} requires a client certificate{}", url.host(),
                    mentions(breakdown, {"required"}) ? "" : " other than the one given")};
  }
  return std::nullopt;
}

}  // namespace

FetchFailure explain(const Breakdown& breakdown, const web::Url& url, const Exchange& exchange,
                     const ClientOptions& options) {
  if (auto refusal = refusal_behind(breakdown, url)) return *refusal;
  switch (breakdown.curl_code) {
    case CURLE_COULDNT_RESOLVE_HOST:
      return {Reason::dns, fmt::format("the name {} could not be found", url.hostname())};
    case CURLE_URL_MALFORMAT:
      return {Reason::dns, fmt::format("{} is not a usable host name", url.host())};
    case CURLE_COULDNT_RESOLVE_PROXY:
      return {Reason::proxy,
              fmt::format("the proxy {} could not be found", proxy_name(breakdown.proxy))};
    case CURLE_PROXY:
      return {Reason::proxy, fmt::format("the proxy {} did not connect us to {}",
                                         proxy_name(breakdown.proxy), url.host())};
    case CURLE_COULDNT_CONNECT:
      return connect_failure(breakdown, url);
    case CURLE_PEER_FAILED_VERIFICATION:
      return certificate_failure(breakdown, url);
    case CURLE_SSL_CERTPROBLEM:
      return {Reason::tls_certificate, "the client certificate or its key is too weak to use"};
    case CURLE_SSL_CONNECT_ERROR:
      return handshake_failure(breakdown, url);
    case CURLE_OPERATION_TIMEDOUT:
      return {Reason::timeout, timeout_message(breakdown, url, exchange, options)};
    case CURLE_OK:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
      return exchange.is_http2() ? broken_stream(exchange) : lost_connection(breakdown, exchange);
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
      return broken_stream(exchange);
    case CURLE_OUT_OF_MEMORY:  // Its word for a line that is too long.
      return {Reason::bad_response, "a header line is longer than 100 kB"};
    default:
      return {Reason::bad_response, breakdown.heard_anything
                                        ? "the server's headers are not valid HTTP"
                                        : "the server's answer is not HTTP"};
  }
}

FetchFailure refuse_private(const web::Url& url, std::string_view address) {
  const bool literal = address.empty() || url.hostname().find(address) != std::string_view::npos;
  return {Reason::private_address,
          fmt::format("{}{} is a private address that you did not name; --allow-private permits it",
                      url.hostname(), literal ? "" : fmt::format(" ({})", address))};
}

FetchFailure proxy_refusal(std::string_view proxy, long status) {
  return {Reason::proxy,
          status == 407
              ? fmt::format("the proxy {} wants a valid user name and password", proxy_name(proxy))
              : fmt::format("the proxy {} answered {} and did not connect us", proxy_name(proxy),
                            status)};
}

}  // namespace sitekeep::net
