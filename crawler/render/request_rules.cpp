#include "crawler/render/request_rules.hpp"

#include <fmt/format.h>

#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "crawler/render/browser_messages.hpp"
#include "crawler/rules/accept.hpp"
#include "storage/record/variants.hpp"

namespace sitekeep::crawl {
namespace {

bool is_open_channel(const browser::Request& request) {
  return request.kind == "WebSocket" || request.kind == "WebTransport" ||
         request.kind == "EventSource" || request.headers.first("Accept") == "text/event-stream";
}

}  // namespace

std::string unsent_variant(const browser::Request& request) {
  if (request.kind == "WebSocket" || request.kind == "WebTransport") {
    return web::ascii::lowered(request.kind);
  }
  if (is_open_channel(request)) return "eventsource";
  if (request.kind == "Ping" || request.kind == "CSPViolationReport") return "beacon";
  constexpr std::size_t kLongestMethod = 20;
  return "unsent-" + web::ascii::lowered(request.method.substr(0, kLongestMethod));
}

storage::ManifestEntry unfollowed_post(const web::Url& url, std::string_view cause) {
  return storage::skipped_entry(
      url.href(), Reason::post_not_followed,
      fmt::format("{}, which could change the site. If you are sure that it only reads, add "
                  "--follow-post '{}'; otherwise --exclude it",
                  cause, replace_all(url.path(), "'", ".")));
}

net::Request live_request(const browser::Request& request, const web::Url& url,
                          const BrowserCookies& cookies) {
  return {.url = url,
          .method = request.method == "POST" ? net::Method::post : net::Method::get,
          .headers = cookies.headers_for(request),
          .body = request.body.value_or(""),
          .cookies = cookies.lines(),
          .accept = std::string{accept_for(url, request.kind == "Document")}};
}

bool comes_from_site(const Scope& scope, const browser::Request& request) {
  const auto origin = web::Url::parse(request.headers.first("Origin"));
  return origin && scope.is_site_host(*origin);
}

std::optional<storage::ManifestEntry> refusal_of(const CrawlParts& crawl,
                                                 const browser::Request& request,
                                                 const web::Url& url) {
  const auto unsent = [&](std::string_view phrase) {
    return storage::skipped_entry(url.href(), Reason::not_capturable, phrase);
  };
  if (is_open_channel(request)) return unsent("an open connection cannot be captured");
  if (unsent_variant(request) == "beacon")
    return unsent("it is a beacon, a request that only reports the visit to a server");
  if (!request.is_page && crawl.scope.check({url}, 0) == Verdict::logout &&
      (is_scripted(request) || request.kind == "Document")) {
    return storage::skipped_entry(url.href(), Reason::logout);
  }
  if (request.method == "GET" || request.method == "HEAD") return std::nullopt;
  if (request.method != "POST")
    return unsent("this kind of request could change the site, so it was not sent");
  if (!request.body)
    return unsent("the request would upload a stream or a file, so it was not sent");
  if (crawl.settings.signed_in() && crawl.scope.is_site_host(url) &&
      !comes_from_site(crawl.scope, request)) {
    return unsent(
        "a frame of another site asked for it by POST, which sitekeep does not send while signed "
        "in");
  }
  const auto verdict = crawl.scope.check({url, web::LinkKind::asset}, 0);
  if (verdict != Verdict::asset)
    return storage::skipped_entry(
        url.href(), verdict == Verdict::excluded ? Reason::excluded : Reason::other_host);
  // With a login, even a page's own POST may act in the user's name.
  if (crawl.settings.signed_in() && !crawl.scope.may_post(url))
    return unfollowed_post(url, "the page sends it by POST while we are signed in");
  // One that a page has made by itself is answered from its record.
  const auto key = storage::entry_key(
      url.href(), storage::post_variant(crawl.redactor.redact_text(*request.body)));
  if (request.after_click && !crawl.scope.may_post(url) && !crawl.capture.frontier().find(key))
    return unfollowed_post(url, kClickedPost);
  return std::nullopt;
}

void give_response(const Scope& scope, const browser::Request& request,
                   std::optional<browser::Response>& response) {
  // A font or module that the crawl fetched came without an Origin, so perhaps without leave.
  if (response && !is_scripted(request) && comes_from_site(scope, request) &&
      response->headers.first("Access-Control-Allow-Origin").empty()) {
    response->headers.fields.push_back(
        {"Access-Control-Allow-Origin", std::string{request.headers.first("Origin")}});
  }
  request.answer(response ? &*response : nullptr);
}

std::string lack_sentence(std::string_view url, std::string_view why) {
  return fmt::format(
      "The page did not get {}. {}", cut_text(url, 200),
      why.empty() ? "It is too large for the browser, or its record is damaged." : why);
}

}  // namespace sitekeep::crawl
