#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/net/credentials.hpp"

/// Which texts are secrets, and in which spellings to look for them.
namespace sitekeep::net {

/// Whether the field's value describes a message or a preference, and never proves who we are.
[[nodiscard]] bool is_ordinary_field(std::string_view name);

/// Adds a secret as it is, and as URLs, forms, HTML and JSON spell it. Does nothing if it is so
/// short that it would match innocent text.
void add_secret(std::vector<std::string>& secrets, std::string_view secret);

/// Adds those cookie values in a head's Cookie and Set-Cookie fields that look like tokens, and not
/// like a language or a theme.
void add_cookie_tokens(std::vector<std::string>& secrets, std::string_view head);

/// The secrets in credentials. Throws std::invalid_argument if the cookie file is unusable.
[[nodiscard]] std::vector<std::string> secrets_in(const Credentials& credentials);

}  // namespace sitekeep::net
