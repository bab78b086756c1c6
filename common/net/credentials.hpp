#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sitekeep::net {

/// What proves who we are. Cookies go where their own attributes say; the rest only to `origins`.
///
/// That also holds after a redirect. If a server does not offer Basic, each of Digest, NTLM and
/// Negotiate that it offers is tried, in that order. Negotiate needs a Kerberos ticket.
struct Credentials {
  /// As "https://example.com". An http origin on the default port also covers its https twin.
  std::vector<std::string> origins;
  std::vector<std::string> headers;  ///< Whole lines. Their values count as secrets.
  std::string basic_auth;            ///< "user:password", or empty.
  std::filesystem::path cookie_file;
  std::filesystem::path client_certificate;
  std::filesystem::path client_key;
  std::string client_key_password;
};

}  // namespace sitekeep::net
