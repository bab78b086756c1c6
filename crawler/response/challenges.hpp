#pragma once

#include <optional>
#include <string>

#include "common/formats/header_fields.hpp"
#include "common/web/html/page_shape.hpp"

namespace sitekeep::crawl {

// The challenges of Cloudflare, Anubis, AWS WAF, Imperva, DataDome, Akamai, HUMAN, Vercel, Sucuri
// and DDoS-Guard are known by name. A page that holds only a captcha, or a demand to prove that one
// is human, counts too. A challenge is a gap whatever its status. Since we never try to solve or
// evade it, it is not stored as the page, not opened in a browser, and not asked for again unless
// it has a Retry-After.

/// If a response is a challenge or a block for bots: sentences that name it, and say how the site's
/// owner can let the crawl in. `page` is null unless the body is a short page.
[[nodiscard]] std::optional<std::string> find_challenge(const HeaderFields& head,
                                                        const web::PageShape* page);

}  // namespace sitekeep::crawl
