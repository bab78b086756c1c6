#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/spool.hpp"
#include "common/content/secret_search.hpp"
#include "common/net/credentials.hpp"

namespace sitekeep::net {

struct RedactedHead {
  std::string head;
  std::vector<std::string> fields;  ///< The names of the changed fields, or "malformed-line".
};

/// Keeps secrets out of what is recorded, and finds them in what must be recorded as it came. Any
/// thread may use it.
class Redactor {
 public:
  /// `other_secrets` are values such as a login form's password. A secret of under six bytes is
  /// hidden in its own field, but not searched for: it would match innocent text. Nor are bodies
  /// and addresses searched for one that is a part of `site_names`, which no report can hide.
  /// Throws std::invalid_argument if the cookie file is unusable.
  Redactor(const Credentials& credentials, const std::vector<std::string>& other_secrets,
           std::string_view site_names = {});

  /// A request or response head with "[redacted]" for the values of cookies (names and attributes
  /// stay), of authorization fields and of the user's own headers, and for any known secret in
  /// another field. All other bytes stay as they are. With a response's `request_head`, the
  /// cookies that were sent count as known secrets too.
  [[nodiscard]] RedactedHead redact(std::string_view head,
                                    std::string_view request_head = {}) const;

  /// A message or an address with "[redacted]" for each of the user's secrets.
  [[nodiscard]] std::string redact_text(std::string_view text) const;

  /// Whether a body holds one of known_secrets(), which gain each cookie value from these heads
  /// that
  /// is long enough to be a token. The body has no Content-Encoding but `coding`.
  [[nodiscard]] bool finds_secret(const Spool& body, std::string_view request_head,
                                  std::string_view response_head,
                                  const std::string& coding = {}) const;

  /// The user's secrets, the session's latest tokens, and the latest that bodies have held.
  [[nodiscard]] content::SecretSearch known_secrets() const;
  /// Adds to those a secret that a body of an earlier capture held.
  void remember(std::string_view secret) const;

 private:
  struct Tokens;

  [[nodiscard]] bool names_site(std::string_view text) const;

  std::vector<std::string> secrets_;
  std::string site_names_;
  content::SecretSearch search_;  ///< For `secrets_`.
  std::shared_ptr<Tokens> tokens_;
  std::vector<std::string> own_fields_;  ///< The names of the user's headers, in lower case.
};

}  // namespace sitekeep::net
