#include "crawler/crawl/misses.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "crawler/http/retry_policy.hpp"
#include "storage/text.hpp"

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

std::string as_sentence(std::string_view phrase) {
  std::string sentence{phrase};
  if (sentence.empty()) return sentence;
  // A host or file name at the start keeps its spelling.
  if (phrase.substr(0, phrase.find(' ')).find_first_of(".:") == std::string_view::npos) {
    sentence[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(sentence[0])));
  }
  return sentence.ends_with('.') ? sentence : sentence + ".";
}

std::string as_phrase(std::string_view sentence) {
  std::string phrase{storage::trim(sentence, ".")};
  if (phrase.size() > 1 && std::isupper(static_cast<unsigned char>(phrase[1])) == 0) {
    phrase[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(phrase[0])));
  }
  return phrase;
}

void add_warning(storage::ManifestEntry& entry, std::string sentence) {
  if (std::ranges::count(entry.warnings, sentence) == 0)
    entry.warnings.push_back(std::move(sentence));
}

void mark_failed(storage::ManifestEntry& entry, std::string_view reason, std::string_view phrase) {
  entry = {.url = entry.url,
           .state = storage::State::failed,
           .status = entry.status,
           .location = entry.location,
           .fetched_at = entry.fetched_at,
           .attempts = entry.attempts,
           .reason = std::string{reason},
           .message = as_sentence(phrase),
           .gap = true,
           .record = entry.record};
}

storage::ManifestEntry skipped_entry(const std::string& url, std::string_view reason,
                                     std::string_view phrase, bool gap) {
  return {.url = url, .reason = std::string{reason}, .message = as_sentence(phrase), .gap = gap};
}

storage::ManifestEntry out_of_scope_entry(const std::string& url, Verdict verdict) {
  switch (verdict) {
    case Verdict::excluded:
      return skipped_entry(url, "excluded", "it matches --exclude", false);
    case Verdict::logout:
      return skipped_entry(url, "logout", "following it could end the login", false);
    case Verdict::other_host:
      return skipped_entry(url, "other_host", "it is on another host", false);
    case Verdict::too_deep:
      return skipped_entry(url, "too_deep", "it is more links away than --depth", false);
    case Verdict::outside_folder:
    case Verdict::probe:
    case Verdict::page:
    case Verdict::asset:
    case Verdict::sitemap:
      break;
  }
  return skipped_entry(url, "outside_folder", "it is a page outside the seed's folder", false);
}

std::optional<web::Url> redirect_target(const web::Url& url, const http::Exchange& exchange) {
  const auto location = exchange.headers.first("Location");
  if (!is_redirect_status(exchange.status) || location.empty()) return std::nullopt;
  return web::Url::parse_header_value(location, url);
}

bool brings_content(const http::Exchange& exchange) {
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
                   const http::Exchange& exchange, bool keep_session_ids) {
  const auto& failure = exchange.failure;
  const int status = exchange.status;
  if (const auto target = redirect_target(url, exchange)) {
    entry.state = storage::State::redirect;
    entry.location = target->canonical(keep_session_ids).href();
    entry.reason = "redirect";
    entry.message = "It redirects to another address.";
  } else if (failure && failure->kind == http::FetchError::declined) {
    entry = out_of_scope_entry(entry.url, Verdict::outside_folder);
  } else if (failure && status < 400) {
    mark_failed(entry, http::to_string(failure->kind), failure->message);
    if (failure->kind == http::FetchError::private_address) entry.state = storage::State::skipped;
  } else if (is_redirect_status(status) && exchange.headers.first("Location").empty()) {
    mark_failed(entry, "bad_redirect", "it redirects, but does not say where to");
  } else if (is_redirect_status(status)) {
    mark_failed(entry, "bad_redirect",
                fmt::format("it redirects to \"{}\", which is no http or https address",
                            storage::cut_text(exchange.headers.first("Location"), 200)));
  } else {
    const bool unrequested = status == 304 || status / 100 == 2;
    mark_failed(entry, unrequested ? "unrequested_status" : "http_status",
                fmt::format("the server answered {}: {}", status, status_meaning(status)));
    if (!unrequested) entry.state = storage::State::http_error;
    entry.gap = status != 404 && status != 410;
  }
}

bool is_worth_retrying(const http::Exchange& exchange, storage::Timestamp now) {
  const int status = exchange.status;
  if (!exchange.failure && (status == 200 || status == 202 || status == 206 || status == 304)) {
    return true;
  }
  // A radio stream would cost its whole time limit on every attempt.
  const bool streamed = exchange.failure && exchange.failure->kind == http::FetchError::timeout &&
                        now - exchange.started_at >= std::chrono::hours{1};
  return !streamed && http::is_transient(exchange);
}

std::string miss_phrase(const web::Url& url, const http::Exchange& exchange) {
  storage::ManifestEntry entry;
  describe_miss(entry, url, exchange, false);
  return as_phrase(entry.message);
}

}  // namespace sitekeep::crawl
