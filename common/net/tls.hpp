#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "common/net/credentials.hpp"

struct ssl_st;
struct ssl_ctx_st;
struct x509_store_st;
struct x509_store_ctx_st;
struct x509_st;

namespace sitekeep::net {

// An intermediate certificate that a server leaves out is fetched from the http addresses that its
// certificate names, singly or as a .p7c bundle. An ldap: address is passed over. TLS 1.0, weak
// keys and servers without secure renegotiation are refused without --allow-outdated-tls.

/// The authorities that we trust: the system's, and the user's. All connections share one store,
/// and the system's bundle is read once, when the first of them needs it. Not thread-safe.
class TrustStore {
 public:
  /// `ca_file` is PEM or DER, or empty. Throws std::invalid_argument if it has no certificate.
  TrustStore(const std::filesystem::path& ca_file, bool outdated_tls);

  [[nodiscard]] bool apply_to(ssl_ctx_st* context);

  /// Where a certificate that lacked its issuer says that one is to be had (RFC 5280, 4.2.2.1).
  /// Each http address is given once, in the certificate's order; otherwise this is empty.
  [[nodiscard]] std::string take_missing_issuer();
  /// Certificates, or a PKCS #7 bundle of them, as PEM or DER. They help to build chains, and are
  /// not trusted.
  void add_intermediates(std::string_view bytes);
  [[nodiscard]] std::size_t intermediates() const { return intermediates_.size(); }

 private:
  static int verify(x509_store_ctx_st* chain, void* self) noexcept;

  std::shared_ptr<x509_store_st> store_;
  bool outdated_tls_;
  bool has_system_authorities_ = false;
  std::vector<std::shared_ptr<x509_st>> intermediates_;
  std::vector<std::string> issuers_;  ///< Their addresses.
  std::size_t given_issuers_ = 0;
};

/// A client certificate with its chain, and its decrypted key, as PEM. Both empty for none.
struct ClientIdentity {
  std::string certificates;
  std::string key;
};

/// Reads PEM, DER or PKCS #12; the key may lie in the certificate's file. Never prompts. Throws
/// std::invalid_argument with a sentence.
[[nodiscard]] ClientIdentity load_client_identity(const Credentials& credentials);

/// As PEM, the peer's own first.
[[nodiscard]] std::vector<std::string> peer_certificates(const ssl_st* connection);

}  // namespace sitekeep::net
