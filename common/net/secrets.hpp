#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/net/credentials.hpp"

/// Which texts are secrets, and in which spellings to look for them.
namespace sitekeep::net {

// The secrets are the password and the --login-field values of a login form, Basic authentication,
// the values of --header, the password of a client key, and the cookies that the user gave or the
// site set. They are found in these forms:
// - In the escapes of HTML, JSON, JavaScript, CSS and URLs, up to three deep, and in Base64.
// - In UTF-8, UTF-16 and the common European and East Asian charsets, under any Content-Encoding.
// - Split by inline tags such as <b>.
// - Inside documents, containers and data: URLs, up to five deep, unless they are encrypted. A file
//   above 64 MB is not unpacked.
//
// So that ordinary text stays whole, a secret of under six bytes is not searched for. A cookie's
// value needs 12 bytes, or 8 with both letters and digits, and must not be an address. A plain word
// or a number of up to 15 characters counts only as a whole word, and not as a name in markup or
// code, as in type="password".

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
