#include "report/signing/new_key.hpp"

#include <openssl/pem.h>
#include <openssl/rand.h>

#include <cstdint>

#include "common/base/text.hpp"
#include "report/signing/openssl.hpp"

namespace sitekeep::report {
namespace {

std::string written_as_pem(const auto& write) {
  const openssl::Owned<BIO> memory{BIO_new(BIO_s_mem())};
  openssl::require(memory && write(memory.get()) == 1);
  std::string text(BIO_ctrl_pending(memory.get()), '\0');
  openssl::require(BIO_read(memory.get(), text.data(), static_cast<int>(text.size())) > 0);
  return text;
}

void add_extension(X509* certificate, int kind, const char* value) {
  X509V3_CTX context{};
  X509V3_set_ctx(&context, certificate, certificate, nullptr, nullptr, 0);
  const std::unique_ptr<X509_EXTENSION, decltype(&X509_EXTENSION_free)> extension{
      X509V3_EXT_conf_nid(nullptr, &context, kind, value), X509_EXTENSION_free};
  openssl::require(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

openssl::Owned<X509> self_signed(EVP_PKEY* key, const std::string& holder) {
  constexpr int kDays = 10'958;
  constexpr std::size_t kLongestName = 64;  // RFC 5280, ub-common-name.
  openssl::Owned<X509> owned{X509_new()};
  auto* const certificate = owned.get();
  std::uint64_t serial = 0;
  openssl::require(certificate != nullptr &&
                   RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1);
  const std::string name{cut_text(valid_utf8(holder), kLongestName)};
  auto* const subject = X509_get_subject_name(certificate);
  openssl::require(X509_set_version(certificate, X509_VERSION_3) == 1 &&
                   ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial | 1U) == 1 &&
                   X509_NAME_add_entry_by_NID(subject, NID_commonName, MBSTRING_UTF8,
                                              reinterpret_cast<const unsigned char*>(name.c_str()),
                                              -1, -1, 0) == 1 &&
                   X509_set_issuer_name(certificate, subject) == 1 &&
                   // It begins a day early, for machines whose clocks differ.
                   X509_time_adj_ex(X509_getm_notBefore(certificate), -1, 0, nullptr) != nullptr &&
                   X509_time_adj_ex(X509_getm_notAfter(certificate), kDays, 0, nullptr) !=
                       nullptr &&
                   X509_set_pubkey(certificate, key) == 1);
  // Whoever trusts this certificate then trusts no other through it.
  add_extension(certificate, NID_basic_constraints, "critical,CA:FALSE");
  add_extension(certificate, NID_key_usage, "critical,digitalSignature,nonRepudiation");
  add_extension(certificate, NID_subject_key_identifier, "hash");
  openssl::require(X509_sign(certificate, key, EVP_sha256()) > 0);
  return owned;
}

}  // namespace

NewKey make_signing_key(const std::string& holder) {
  const openssl::Owned<EVP_PKEY> key{EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256")};
  openssl::require(key != nullptr);
  const auto certificate = self_signed(key.get(), holder);
  return {written_as_pem([&](BIO* out) {
            return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr);
          }),
          written_as_pem([&](BIO* out) { return PEM_write_bio_X509(out, certificate.get()); })};
}

}  // namespace sitekeep::report
