#include "tests/support/certificates.hpp"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <stdexcept>

namespace sitekeep::test {

namespace {

void require_openssl(bool worked) {
  if (!worked) throw std::runtime_error{"cannot make a test certificate"};
}

std::shared_ptr<EVP_PKEY> new_key() {
  return {EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free};
}

std::shared_ptr<X509> new_certificate(const std::string& name, EVP_PKEY* key, int serial,
                                      int days_left) {
  constexpr long kDay = 86400;
  std::shared_ptr<X509> made{X509_new(), X509_free};
  X509_set_version(made.get(), X509_VERSION_3);
  ASN1_INTEGER_set(X509_get_serialNumber(made.get()), serial);
  X509_gmtime_adj(X509_getm_notBefore(made.get()), -365 * kDay);
  X509_gmtime_adj(X509_getm_notAfter(made.get()), days_left * kDay);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(made.get()), "CN", MBSTRING_UTF8,
                             reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
  require_openssl(X509_set_pubkey(made.get(), key) == 1);
  return made;
}

void add_extension(X509* certificate, int nid, const std::string& value) {
  const std::shared_ptr<X509_EXTENSION> extension{
      X509V3_EXT_conf_nid(nullptr, nullptr, nid, value.c_str()), X509_EXTENSION_free};
  require_openssl(extension && X509_add_ext(certificate, extension.get(), -1) == 1);
}

std::shared_ptr<BIO> open_pem(const std::filesystem::path& path) {
  return {BIO_new_file(path.c_str(), "w"), BIO_free};
}

void sign_and_save(X509* certificate, const X509* issuer, EVP_PKEY* issuer_key,
                   const std::filesystem::path& path) {
  X509_set_issuer_name(certificate, X509_get_subject_name(issuer));
  require_openssl(X509_sign(certificate, issuer_key, EVP_sha256()) > 0);
  require_openssl(PEM_write_bio_X509(open_pem(path).get(), certificate) == 1);
}

}  // namespace

TestAuthority::TestAuthority()
    : key_{new_key()}, certificate_{new_certificate(folder_.path().filename(), key_.get(), 1, 30)} {
  add_extension(certificate_.get(), NID_basic_constraints, "critical,CA:TRUE");
  add_extension(certificate_.get(), NID_key_usage, "critical,keyCertSign");
  sign_and_save(certificate_.get(), certificate_.get(), key_.get(), ca_file());
}

Identity TestAuthority::issue(const std::string& name, int days_left) {
  const auto stem = std::to_string(++serial_);
  Identity identity{folder_ / (stem + ".pem"), folder_ / (stem + ".key")};
  const auto key = new_key();
  const auto certificate = new_certificate(name, key.get(), serial_, days_left);
  const bool numeric = name.find(':') != std::string::npos ||
                       name.find_first_not_of("0123456789.") == std::string::npos;
  add_extension(certificate.get(), NID_subject_alt_name, (numeric ? "IP:" : "DNS:") + name);
  sign_and_save(certificate.get(), certificate_.get(), key_.get(), identity.certificate);
  require_openssl(PEM_write_bio_PrivateKey(open_pem(identity.key).get(), key.get(), nullptr,
                                           nullptr, 0, nullptr, nullptr) == 1);
  return identity;
}

}  // namespace sitekeep::test
