#pragma once

#include <chrono>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "common/web/url/url.hpp"

namespace sitekeep::net {

/// A server that the user named, and that is no part of the site: a webhook, say. It gets none of
/// the site's credentials, only the user and password in its own address.
struct Service {
  web::Url url;
  std::filesystem::path ca_file;
  std::chrono::milliseconds retry_delay = std::chrono::seconds{1};
};

/// Its message never holds any part of the address, which may be a secret.
struct ServiceError : std::runtime_error {
  explicit ServiceError(const std::string& message, int answered = 0)
      : std::runtime_error{message}, status{answered} {}
  int status;  ///< 0 if no answer came.
};

/// "sitekeep/0.1.0".
[[nodiscard]] std::string service_user_agent();

/// Throws std::invalid_argument, naming `flag` but not the address.
[[nodiscard]] web::Url parse_service_url(std::string_view flag, std::string_view address);

/// Posts, and returns the body of a 2xx answer. Tries three times if the server cannot be reached,
/// or answers 429 or 5xx, and keeps a Retry-After of up to two minutes. Follows no redirect. Throws
/// ServiceError.
std::string post_to(const Service& service, std::string_view media_type, const std::string& body);

}  // namespace sitekeep::net
