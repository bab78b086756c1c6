#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crawler/crawl/scope.hpp"
#include "crawler/http/transfer.hpp"
#include "storage/manifest.hpp"

// How the manifest words a URL that is not stored. A `phrase` is a sentence without its capital
// and full stop.

namespace sitekeep::crawl {

[[nodiscard]] std::string as_sentence(std::string_view phrase);
[[nodiscard]] std::string as_phrase(std::string_view sentence);

/// Adds a sentence to the entry's warnings, once.
void add_warning(storage::ManifestEntry& entry, std::string sentence);

/// Makes the entry a failed one, and a gap. What it said of the exchange stays.
void mark_failed(storage::ManifestEntry& entry, std::string_view reason, std::string_view phrase);

[[nodiscard]] storage::ManifestEntry skipped_entry(const std::string& url, std::string_view reason,
                                                   std::string_view phrase, bool gap);

/// The entry for a link that the scope rejects.
[[nodiscard]] storage::ManifestEntry out_of_scope_entry(const std::string& url, Verdict verdict);

/// Where a redirect leads, as given; nothing for any other exchange, or an unusable Location.
[[nodiscard]] std::optional<web::Url> redirect_target(const web::Url& url,
                                                      const http::Exchange& exchange);

/// Whether the exchange brought a URL's whole content: not an error, a part, or a "please wait".
[[nodiscard]] bool brings_content(const http::Exchange& exchange);

/// Sets the state, reason and message for an exchange that brought nothing to store.
void describe_miss(storage::ManifestEntry& entry, const web::Url& url,
                   const http::Exchange& exchange, bool keep_session_ids);

/// Whether another attempt may bring what this exchange did not.
[[nodiscard]] bool is_worth_retrying(const http::Exchange& exchange, storage::Timestamp now);

/// What went wrong, as a phrase.
[[nodiscard]] std::string miss_phrase(const web::Url& url, const http::Exchange& exchange);

}  // namespace sitekeep::crawl
