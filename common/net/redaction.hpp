#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/spool.hpp"
#include "common/net/credentials.hpp"

namespace sitekeep::net {

struct RedactedHead {
  std::string head;
  std::vector<std::string> fields;  ///< The names of the fields that were changed.
};

/// Keeps secrets out of what is recorded. Immutable, so any thread may use it.
class Redactor {
 public:
  /// `other_secrets` are values such as a login form's password. A secret of under six bytes is
  /// hidden in its own field, but not searched for: it would match innocent text. Throws
  /// std::invalid_argument if the cookie file is unusable.
  Redactor(const Credentials& credentials, const std::vector<std::string>& other_secrets);

  /// A request or response head with "[redacted]" for the values of cookies (names and attributes
  /// stay), of authorization fields and of the user's own headers, and for any known secret in
  /// another field. All other bytes stay as they are. With a response's `request_head`, the
  /// cookies that were sent count as known secrets too.
  [[nodiscard]] RedactedHead redact(std::string_view head,
                                    std::string_view request_head = {}) const;

  /// A message or an address with "[redacted]" for each of the user's secrets.
  [[nodiscard]] std::string redact_text(std::string_view text) const;

  /// Whether a decoded body holds one of the user's secrets, or a cookie value from these heads
  /// that is long enough to be a token.
  [[nodiscard]] bool finds_secret(const Spool& body, std::string_view request_head,
                                  std::string_view response_head) const;

 private:
  std::vector<std::string> secrets_;
  std::vector<std::string> own_fields_;  ///< The names of the user's headers, in lower case.
};

}  // namespace sitekeep::net
