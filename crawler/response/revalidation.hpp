#pragma once

#include <string>

#include "common/net/transfer.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::crawl {

// When a 304 may stand for a stored body (RFC 9111, 4.1 and 4.3.4).
//
// A later capture asks with If-None-Match and If-Modified-Since. A Last-Modified from the very
// second of the response, or from the future, is not relied on, since the file may change again
// without a later date.
//
// A 304 counts only if it names the stored ETag, and if the request has the same values in the
// fields that Vary names. A cookie or a password there never counts as the same, since its value
// was not recorded. Otherwise, or if the server refuses its own validators, the URL is fetched in
// full.

/// Whether the entry's bytes lie in a network response, on which a revisit may rest.
[[nodiscard]] bool came_from_network(const storage::ManifestEntry& entry);

/// When the entry's body last came in full.
[[nodiscard]] const std::string& download_time(const storage::ManifestEntry& entry);

/// Sets the entry's `etag`, `last_modified` and `vary`, from an exchange that brought its body.
void note_validators(storage::ManifestEntry& entry, const net::Exchange& exchange);

/// Whether the entry's body came in full from the network within the last 30 days.
[[nodiscard]] bool came_lately(const storage::ManifestEntry& entry, Timestamp now);

/// Whether to ask conditionally for a URL that was last stored as `previous`.
[[nodiscard]] bool may_ask_conditionally(const storage::ManifestEntry& previous, Timestamp now);

/// Whether a 304 is about the very response that was stored, whose head is `stored`.
[[nodiscard]] bool confirms(const net::Exchange& exchange, const storage::ManifestEntry& previous,
                            const HeaderFields& stored);

/// Whether a conditional request may have failed for its conditions alone.
[[nodiscard]] bool refuses_validators(const net::Exchange& exchange,
                                      const storage::ManifestEntry& previous);

}  // namespace sitekeep::crawl
