#pragma once

#include <optional>
#include <string>

#include "common/formats/header_fields.hpp"
#include "common/web/html/page_shape.hpp"

namespace sitekeep::crawl {

/// If a response is a challenge or a block for bots: sentences that name it, and say how the site's
/// owner can let the crawl in. `page` is null unless the body is a short page.
[[nodiscard]] std::optional<std::string> find_challenge(const HeaderFields& head,
                                                        const web::PageShape* page);

}  // namespace sitekeep::crawl
