#pragma once

#include <string>

#include "crawler/browser/rendering.hpp"
#include "crawler/rules/scope.hpp"
#include "crawler/stages/pipeline.hpp"

namespace sitekeep::crawl {

// A form that a script draws is filled in also if it asks for the user first. After the first
// keystroke, or once a journey has typed a secret, the page reaches only the origins that may get
// the password. What the page keeps in localStorage and sessionStorage goes to each rendered page.

/// As a phrase, for a form that sends the password elsewhere.
[[nodiscard]] std::string foreign_form_phrase(const web::Url& action);

/// As a phrase, for a single sign-on that goes on to an origin that the user has not named.
[[nodiscard]] std::string unnamed_origin_phrase(const std::string& origin);

/// Signs in by --login-journey, or through a form that a script draws. The server's cookies go into
/// the crawl's jar. The answers may hold tokens, so none is recorded. The result has a `failure` or
/// a `session`.
[[nodiscard]] browser::Rendering sign_in_with_browser(const Settings& settings, const Scope& scope,
                                                      Pipeline& pipeline);

}  // namespace sitekeep::crawl
