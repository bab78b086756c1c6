#pragma once

#include <string>
#include <string_view>

namespace sitekeep::web {

// A token is a value that a server makes up, and that means nothing to a reader.

/// Whether the word looks as if a machine had made it up: a digest, a UUID, or random characters.
/// An account number may look so too, so this alone is never a reason to pass over a change.
[[nodiscard]] bool looks_random(std::string_view word);

/// Whether a field, key or parameter of this name holds a token, given that it holds this value.
[[nodiscard]] bool is_named_token(std::string_view name, std::string_view value);

/// Whether the address has a nonce, or a signature with a time. A bare `token` may last, and may
/// say who is paid.
[[nodiscard]] bool has_expiring_token(std::string_view address);

/// Without the query parameters that are named as tokens, and those that go with a signature.
[[nodiscard]] std::string without_tokens(std::string_view address);

/// The same, with "*" for each other part that looks random. Two addresses for which this is equal
/// may be one thing under two names.
[[nodiscard]] std::string masked_address(std::string_view address);

}  // namespace sitekeep::web
