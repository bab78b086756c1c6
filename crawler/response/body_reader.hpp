#pragma once

#include "common/formats/header_fields.hpp"
#include "common/web/mime/media_type.hpp"
#include "crawler/response/outcome.hpp"
#include "crawler/rules/settings.hpp"

namespace sitekeep::crawl {

/// Reads a decoded body: sets the outcome's links and login signs, and its entry's media type,
/// charset, title and file name. If the links cannot all be read, the entry becomes a gap.
void read_body(Outcome& outcome, const HeaderFields& headers, const Spool& body,
               const Settings& settings);

/// Whether `text` (UTF-8) is in a page's markup or in what a reader sees, in any charset.
[[nodiscard]] bool page_shows(const web::MediaType& type, std::string_view page,
                              std::string_view text);

/// Whether a page asks for a user and a password, which a form to change a password does not.
[[nodiscard]] bool shows_login_form(const web::Url& url, const web::MediaType& type,
                                    std::string_view page);

}  // namespace sitekeep::crawl
