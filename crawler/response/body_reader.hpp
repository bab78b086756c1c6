#pragma once

#include "common/formats/header_fields.hpp"
#include "common/formats/warc_reader.hpp"
#include "common/web/mime/media_type.hpp"
#include "crawler/response/outcome.hpp"
#include "crawler/rules/settings.hpp"

namespace sitekeep::crawl {

/// Reads a decoded body: sets the outcome's links and login signs, and its entry's media type,
/// charset, title and file name. If the links cannot all be read, the entry becomes a gap.
void read_body(Outcome& outcome, const HeaderFields& headers, const Spool& body,
               const Settings& settings);

/// As find_challenge(), for an exchange that brought nothing to store.
[[nodiscard]] std::optional<std::string> challenge_in(const net::Exchange& exchange);

/// The head to read a body with. A time in a link counts as a clock only if it is near the head's
/// Date, so bytes that come again must be read with the head of their record. A head without a
/// valid Date gets the time of its request.
[[nodiscard]] HeaderFields dated_head(const WarcRecord& record);
[[nodiscard]] HeaderFields dated_head(const net::Exchange& exchange);

/// Whether `text` (UTF-8) is in a page's markup or in what a reader sees, in any charset.
[[nodiscard]] bool page_shows(const web::MediaType& type, std::string_view page,
                              std::string_view text);

/// Whether a page asks for a user and a password, which a form to change a password does not.
[[nodiscard]] bool shows_login_form(const web::Url& url, const web::MediaType& type,
                                    std::string_view page);

/// As much of the body as decodes within `limit`.
[[nodiscard]] std::string readable_part(const net::Exchange& exchange, std::uint64_t limit);

/// Makes a stored entry a gap. `cause` is a phrase.
void note_unread_links(storage::ManifestEntry& entry, Reason reason, std::string_view cause);
/// Says in the entry that its hidden links are not followed, and forgets them.
void note_hidden_links(Outcome& outcome);

}  // namespace sitekeep::crawl
