#pragma once

#include <chrono>
#include <optional>

#include "common/net/transfer.hpp"

namespace sitekeep::net {

// The crawl retries after 1, 2, 4 and up to 32 times --retry-delay, with jitter, while other URLs
// go on. A request that timed out after running for an hour is not retried.

/// Whether asking again may help: network errors, cut or corrupt bodies, 408, 429 and 5xx.
[[nodiscard]] bool is_transient(const Exchange& exchange);

[[nodiscard]] std::optional<Timestamp> parse_http_date(std::string_view text);

/// The wait that a Retry-After header asks for, as seconds or as a date. A date is taken against
/// the response's own Date where it has one, else against `now`.
[[nodiscard]] std::optional<std::chrono::seconds> retry_after(const HeaderFields& headers,
                                                              Timestamp now);

}  // namespace sitekeep::net
