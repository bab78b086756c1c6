#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "tests/support/files.hpp"

struct evp_pkey_st;
struct x509_st;

namespace sitekeep::test {

/// Two PEM files.
struct Identity {
  std::filesystem::path certificate;
  std::filesystem::path key;
};

/// A fresh certificate authority. Its files last as long as it does.
class TestAuthority {
 public:
  TestAuthority();

  [[nodiscard]] std::filesystem::path ca_file() const { return folder_ / "ca.pem"; }

  /// A certificate for a server or a client. `name` is a host name or an IP address. It has
  /// expired if `days_left` is negative.
  [[nodiscard]] Identity issue(const std::string& name, int days_left = 30);

 private:
  TempDir folder_;
  std::shared_ptr<evp_pkey_st> key_;
  std::shared_ptr<x509_st> certificate_;
  int serial_ = 1;
};

}  // namespace sitekeep::test
