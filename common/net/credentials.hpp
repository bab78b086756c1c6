#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sitekeep::net {

/// What proves who we are. Cookies go where their own attributes say; the rest only to `origins`.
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
