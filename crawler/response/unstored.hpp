#pragma once

#include <optional>
#include <string>

#include "common/net/transfer.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::crawl {

// How the manifest words an exchange that brought nothing to store.
//
// A 202, a part, and a 304 that was not asked for are `unrequested_status`. A 204 is a gap only for
// a URL that had content before.

/// Where a redirect leads, as given; nothing for any other exchange, or an unusable Location.
[[nodiscard]] std::optional<web::Url> redirect_target(const web::Url& url,
                                                      const net::Exchange& exchange);

/// Whether the exchange brought a URL's whole content: not an error, a part, or a "please wait".
[[nodiscard]] bool brings_content(const net::Exchange& exchange);

/// Sets the state, reason and message for an exchange that brought nothing to store.
void describe_miss(storage::ManifestEntry& entry, const web::Url& url,
                   const net::Exchange& exchange, bool keep_session_ids);

/// Whether another attempt may bring what this exchange did not.
[[nodiscard]] bool is_worth_retrying(const net::Exchange& exchange, Timestamp now);

/// What went wrong, as a phrase.
[[nodiscard]] std::string miss_phrase(const web::Url& url, const net::Exchange& exchange);

}  // namespace sitekeep::crawl
