#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/net/credentials.hpp"
#include "common/net/transfer.hpp"
#include "crawler/browser/rendering.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/snapshot.hpp"

// What of the browser's requests we send on, and what of our records it gets back.

namespace sitekeep::crawl {

/// Whether a script made the request itself, and may have given it fields of its own.
[[nodiscard]] bool is_scripted(const browser::Request& request);

/// Whether a script asks ahead for another page, and says so. That page has its own address.
[[nodiscard]] bool is_prefetch(const browser::Request& request);

/// Lets the request that a preflight asks about go ahead, which our own rules then judge. Returns
/// false if this is no preflight.
[[nodiscard]] bool answers_preflight(const browser::Request& request);

/// Of a response's fields, those that the browser gets with the decoded body.
[[nodiscard]] HeaderFields fields_for_browser(HeaderFields head);

/// The request's header lines that we send on. The user's own fields win, and so do the cookies
/// that our jar holds or has held, by name.
[[nodiscard]] std::vector<std::string> forwarded_headers(const browser::Request& request,
                                                         const net::Credentials& credentials,
                                                         const std::set<std::string>& jar);

/// Of the lines of a cookie jar, those that scripts may read. Adds every name to `names`.
[[nodiscard]] std::vector<browser::Cookie> readable_cookies(const std::vector<std::string>& jar,
                                                            std::set<std::string>& names);

/// The response of an exchange that is not recorded. Nothing if no whole one came.
[[nodiscard]] std::optional<browser::Response> live_response(const net::Exchange& exchange);

/// The response that a settled entry's record holds. Nothing if no whole one came, if it is too
/// large for the browser's pipe, or if the record is damaged.
[[nodiscard]] std::optional<browser::Response> recorded_response(
    const storage::Snapshot& snapshot, const storage::ManifestEntry& entry);

}  // namespace sitekeep::crawl
