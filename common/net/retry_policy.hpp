#pragma once

#include <chrono>
#include <optional>

#include "common/net/transfer.hpp"

namespace sitekeep::net {

struct RetryPolicy {
  int attempts = 5;
  std::chrono::milliseconds delay{1000};  ///< Scales every wait.

  /// The wait after `failures` failed attempts: 1, 2, 4… up to 32 times `delay`, plus up to a
  /// quarter more, by `jitter` in [0, 1).
  [[nodiscard]] std::chrono::milliseconds backoff(int failures, double jitter) const;
};

/// Whether asking again may help: network errors, cut or corrupt bodies, 408, 429 and 5xx.
[[nodiscard]] bool is_transient(const Exchange& exchange);

[[nodiscard]] std::optional<Timestamp> parse_http_date(std::string_view text);

/// The wait that a Retry-After header asks for, as seconds or as a date. A date is taken against
/// the response's own Date where it has one, else against `now`.
[[nodiscard]] std::optional<std::chrono::seconds> retry_after(const HeaderFields& headers,
                                                              Timestamp now);

}  // namespace sitekeep::net
