#include "crawler/response/unstored.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"
#include "common/net/request_headers.hpp"
#include "common/net/retry_hints.hpp"

namespace sitekeep::crawl {
namespace {

bool is_redirect_status(int status) {
  return status == 301 || status == 302 || status == 303 || status == 307 || status == 308;
}

std::string_view status_meaning(int status) {
  switch (status) {
    case 202:
      return "it has nothing to send yet";
    case 204:
    case 205:
      return "it has no content for this address";
    case 200:
    case 206:
      return "it sent only a part, though we asked for the whole";
    case 304:
      return "it said that nothing had changed, though we had not asked";
    case 401:
      return "it wants a login";
    case 403:
      return "access is forbidden";
    case 404:
      return "there is no such page";
    case 407:
      return "the proxy wants a login";
    case 410:
      return "the page is gone";
    case 429:
      return "we asked too often";
    case 451:
      return "it is withheld for legal reasons";
    case 503:
      return "it is unavailable";
    default:
      return status >= 500 ? "it had a fault of its own" : "it did not send the page";
  }
}

}  // namespace

std::optional<web::Url> redirect_target(const web::Url& url, const net::Exchange& exchange) {
  const auto location = exchange.headers.first("Location");
  if (!is_redirect_status(exchange.status) || location.empty()) return std::nullopt;
  return web::Url::parse_header_value(location, url);
}

bool brings_content(const net::Exchange& exchange) {
  const int status = exchange.status;
  if (exchange.failure || status / 100 != 2 || status == 202 || (status >= 204 && status <= 206)) {
    return false;
  }
  const auto range = exchange.headers.first("Content-Range");
  const auto total = range.substr(range.find('/') + 1);
  return !range.starts_with("bytes") || total == "*" ||
         total == std::to_string(exchange.body.size());
}

void describe_miss(storage::ManifestEntry& entry, const web::Url& url,
                   const net::Exchange& exchange, bool keep_session_ids) {
  const auto& failure = exchange.failure;
  const int status = exchange.status;
  if (const auto target = redirect_target(url, exchange)) {
    entry.state = storage::State::redirect;
    entry.location = target->canonical(keep_session_ids).href();
    entry.reason = Reason::redirect;
    entry.message = as_sentence(meaning_of(entry.reason));
  } else if (failure && failure->kind == Reason::outside_folder) {
    entry = storage::skipped_entry(entry.url, failure->kind);
  } else if (failure && status < 400) {
    mark_failed(entry, failure->kind, failure->message);
    if (failure->kind == Reason::private_address) entry.state = storage::State::skipped;
  } else if (is_redirect_status(status) && exchange.headers.first("Location").empty()) {
    mark_failed(entry, Reason::bad_redirect, "it redirects, but does not say where to");
  } else if (is_redirect_status(status)) {
    mark_failed(entry, Reason::bad_redirect,
                fmt::format("it redirects to \"{}\", which is not an http or https address",
                            cut_text(exchange.headers.first("Location"), 200)));
  } else {
    const bool unrequested = status == 304 || status / 100 == 2;
    mark_failed(entry, unrequested ? Reason::unrequested_status : Reason::http_status,
                fmt::format("the server answered {}: {}", status, status_meaning(status)));
    if (const auto schemes = net::offered_schemes(exchange.headers);
        status == 401 && !schemes.empty()) {
      entry.message +=
          fmt::format(" It offers {}; see --basic-auth and --header.", fmt::join(schemes, " or "));
    }
    if (!unrequested) entry.state = storage::State::http_error;
    entry.gap = status != 404 && status != 410;
  }
}

bool is_worth_retrying(const net::Exchange& exchange, Timestamp now) {
  const int status = exchange.status;
  if (!exchange.failure && (status == 200 || status == 202 || status == 206 || status == 304)) {
    return true;
  }
  // A radio stream would cost its whole time limit on every attempt.
  const bool streamed = exchange.failure && exchange.failure->kind == Reason::timeout &&
                        now - exchange.started_at >= std::chrono::hours{1};
  return !streamed && net::is_transient(exchange);
}

std::string miss_phrase(const web::Url& url, const net::Exchange& exchange) {
  storage::ManifestEntry entry;
  describe_miss(entry, url, exchange, false);
  return as_phrase(entry.message);
}

}  // namespace sitekeep::crawl
