#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "common/base/timestamp.hpp"

namespace sitekeep::report {

/// A private key with its certificate, and any others of its chain.
class Signer {
 public:
  /// `certificates` may be empty if the key's file holds them. Throws std::invalid_argument, with
  /// the cause, unless the key can sign now.
  Signer(const std::filesystem::path& key, const std::filesystem::path& certificates,
         const std::string& password);

  /// The certificate's subject.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// When the certificate expires.
  [[nodiscard]] Timestamp valid_until() const;

  /// A detached CMS signature, in DER.
  [[nodiscard]] std::string sign(std::string_view content) const;

  /// The certificate's SHA-256.
  [[nodiscard]] std::string fingerprint() const;

  /// See signer_keys.hpp.
  struct Keys;
  [[nodiscard]] const Keys& keys() const { return *keys_; }

 private:
  std::shared_ptr<const Keys> keys_;
  std::string name_;
};

}  // namespace sitekeep::report
