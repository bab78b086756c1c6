#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crawler/render/browser_cookies.hpp"

// Which of the browser's requests are sent, for a page that is kept, a sample and a journey alike.

namespace sitekeep::crawl {

// - A GET by fetch or XHR is sent with the script's own header fields and cookies. The user's
//   fields win.
// - A POST is sent once for each URL and body, is never retried, and is recorded with secrets
//   redacted. It needs --follow-post if it comes after the page's first click, or if the crawl is
//   signed in. Otherwise it is `post_not_followed`, unless --exclude matches it.
// - A WebSocket, WebTransport, event stream, beacon, PUT, PATCH or DELETE is not sent. It is listed
//   as `not_capturable`, with its kind as the variant.
// - While signed in, a logout address and a POST to the site from another site's frame are listed,
//   and not sent.
// - A script's prefetch of another page is not sent, since that page is captured under its own
//   address.
// - Sound, video, a film's playlist and a body over 64 MB are captured, but not given to the page.
//
// What a page asked for and did not get is named in its `warnings`.

inline constexpr std::string_view kClickedPost = "a click leads there by POST";

/// A tracker that does not answer must not hold up a page.
inline constexpr std::chrono::milliseconds kPatienceWithOtherHosts = std::chrono::seconds{8};

/// The line for a request that is not sent, or nothing.
[[nodiscard]] std::optional<storage::ManifestEntry> refusal_of(const CrawlParts& crawl,
                                                               const browser::Request& request,
                                                               const web::Url& url);
/// The variant under which such a request is listed.
[[nodiscard]] std::string unsent_variant(const browser::Request& request);
/// The line for a POST that --follow-post does not allow. `cause` is a phrase.
[[nodiscard]] storage::ManifestEntry unfollowed_post(const web::Url& url, std::string_view cause);

/// The browser's request as we send it on, past the frontier.
[[nodiscard]] net::Request live_request(const browser::Request& request, const web::Url& url,
                                        const BrowserCookies& cookies);

[[nodiscard]] bool comes_from_site(const Scope& scope, const browser::Request& request);
/// Answers the request. Without a response it fails.
void give_response(const Scope& scope, const browser::Request& request,
                   std::optional<browser::Response>& response);
/// `why` is a sentence, or empty.
[[nodiscard]] std::string lack_sentence(std::string_view url, std::string_view why);

}  // namespace sitekeep::crawl
