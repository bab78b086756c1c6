#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/web/html/page_shape.hpp"
#include "common/web/links/link.hpp"
#include "common/web/reasons.hpp"

namespace sitekeep::crawl {

/// What a page seems to be in place of content, judged by itself.
struct StandIn {
  /// bot_challenge, login_required, wall, viewer, forwards or empty_shell.
  Reason reason = Reason::none;
  std::string message;
  std::vector<web::Link> wrapped;  ///< What it shows or forwards to, where that can be read.
  /// Its only sign is a form to sign in, which some sites have on every page.
  bool is_only_a_form = false;
};

/// Any but a challenge. A `rendered` page is what its scripts have made of it.
[[nodiscard]] std::optional<StandIn> find_stand_in(const web::Url& url, const web::PageShape& page,
                                                   bool rendered);

/// Whether the page does no more than turn a visitor away, by a dialogue or in a few words.
[[nodiscard]] bool is_bare_refusal(const web::PageShape& page);

/// The file in a viewer's address, as in viewer.html?file=fees.pdf.
[[nodiscard]] std::optional<web::Url> file_in_viewer_address(const web::Url& url);

}  // namespace sitekeep::crawl
