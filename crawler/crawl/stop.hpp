#pragma once

#include <stdexcept>

namespace sitekeep::crawl {

/// The site is down, or asks us to come back later. The message says which.
class SiteUnavailable : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Waiting will not help: a certificate is not trusted, or a login failed or was lost.
class SiteRefused : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

class LoginRefused : public SiteRefused {
 public:
  using SiteRefused::SiteRefused;
};

}  // namespace sitekeep::crawl
