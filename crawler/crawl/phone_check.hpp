#pragma once

#include <optional>
#include <string>

#include "crawler/render/crawl_parts.hpp"

namespace sitekeep::crawl {

// A desktop's capture warns if phones are sent other words, are redirected elsewhere or get another
// status. If the request fails, it warns that this is not known. The requests have the crawl's
// delay and credentials. With --cookies none is made, since the site might end that session.
//
// Where the words are the same, the check costs one request. Otherwise it asks up to eight more
// times, as either device, and warns only of a difference that lasts through them all. So a
// counter, a clock or a rotating banner is not taken for one. Only the words that the server sends
// are compared, and not what style sheets hide or scripts draw on a small screen.

/// Asks for the first seed as a phone, along the redirects that the crawl has followed from it, and
/// returns a warning if phones get something else than the capture holds. It asks only for URLs
/// that the crawl has fetched, follows no redirect of its own, and records nothing. Call it when
/// the crawl needs its session no more: a site may end one whose user agent changes.
[[nodiscard]] std::optional<std::string> check_seed_as_phone(const CrawlParts& crawl);

}  // namespace sitekeep::crawl
