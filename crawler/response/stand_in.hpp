#pragma once

#include <optional>
#include <string>
#include <vector>

#include "common/web/html/page_shape.hpp"
#include "common/web/links/link.hpp"
#include "common/web/reasons.hpp"

namespace sitekeep::crawl {

// Stand-ins are looked for only in pages that have little text of their own, apart from menus,
// headers and footers. A login form is known in any language. The other walls are known by their
// words, in English and Korean and partly in German and French.
// - `login_required`: the page shows a login form, demands a login, or forwards to one. It is no
//   gap if its address or its link says so, or if the linking page has a login form too and nothing
//   is demanded.
// - `wall`: it asks for consent or an age with nothing behind the question, ends in a paywall, or
//   says only "Access denied" or the like. It is no gap if its rendering shows the content.
// - `viewer`: it is a viewer or a player. It is no gap if the file that it shows is captured. That
//   file's address is read from the query, an attribute or an inline script. A film that is not
//   whole has the gap in the page's place, unless it is on another host.
// - `empty_shell`: it is a seed, and shows nothing until a script has run. It is no gap if its
//   rendering has content.
// - `forwards`: it is a seed, and only leads on by a refresh, a script or frames. It is no gap if
//   it leads to a captured page of the site, or to a captured file.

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
