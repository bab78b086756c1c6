#include "report/signing/signer.hpp"

#include <fmt/format.h>
#include <openssl/err.h>

#include "report/signing/signer_keys.hpp"

namespace sitekeep::report {
namespace {

KeyFile read_signing_key(const std::filesystem::path& path, const std::string& password) {
  auto file = read_key_file("sign-key", path, password);
  if (file.key) return file;
  std::string_view cause = "holds no private key in PEM, DER or PKCS #12";
  if (file.wanted_password) {
    cause = password.empty() ? "is encrypted; give --sign-key-password"
                             : "cannot be decrypted: --sign-key-password is wrong, or the "
                               "cipher is obsolete";
  }
  throw std::invalid_argument{fmt::format("--sign-key: {} {}", path.string(), cause)};
}

/// Takes the key's own certificate out of the file's list, wherever it stands.
openssl::Owned<X509> take_own_certificate(KeyFile& file) {
  auto* const list = file.certificates.get();
  for (int i = 0; i < sk_X509_num(list); ++i) {
    const bool matches = X509_check_private_key(sk_X509_value(list, i), file.key.get()) == 1;
    ERR_clear_error();
    if (matches) return openssl::Owned<X509>{sk_X509_delete(list, i)};
  }
  return nullptr;
}

void require_usable(X509* certificate, const std::string& name) {
  const auto from = openssl::time_of(X509_get0_notBefore(certificate));
  const auto until = openssl::time_of(X509_get0_notAfter(certificate));
  if (const auto now = current_time(); now < from || now > until) {
    throw std::invalid_argument{fmt::format("--sign-cert: the certificate of {} {} {}", name,
                                            now < from ? "is valid only from" : "expired at",
                                            format_time(now < from ? from : until))};
  }
  if (!openssl::may_sign(certificate)) {
    throw std::invalid_argument{
        fmt::format("--sign-cert: the key usage of {} does not allow signatures", name)};
  }
}

}  // namespace

Signer::Signer(const std::filesystem::path& key, const std::filesystem::path& certificates,
               const std::string& password) {
  auto file = read_signing_key(key, password);
  if (!certificates.empty()) {
    file.certificates = read_key_file("sign-cert", certificates, password).certificates;
  }
  if (sk_X509_num(file.certificates.get()) == 0) {
    throw std::invalid_argument{
        certificates.empty()
            ? "--sign-key needs --sign-cert"
            : fmt::format("--sign-cert: {} holds no certificate", certificates.string())};
  }
  auto own = take_own_certificate(file);
  if (!own) {
    throw std::invalid_argument{"--sign-cert: no certificate belongs to the key " + key.string()};
  }
  name_ = openssl::subject_of(own.get());
  require_usable(own.get(), name_);
  keys_ = std::make_shared<const Keys>(Keys{std::move(own), std::move(file)});
  try {
    static_cast<void>(sign("A trial, since not every kind of key can sign CMS."));
  } catch (const std::runtime_error& error) {
    throw std::invalid_argument{fmt::format("--sign-key: {} cannot sign; use an RSA or EC key ({})",
                                            key.string(), error.what())};
  }
}

Timestamp Signer::valid_until() const {
  return openssl::time_of(X509_get0_notAfter(keys_->certificate.get()));
}

std::string Signer::fingerprint() const {
  return openssl::fingerprint_of(keys_->certificate.get());
}

std::string Signer::sign(std::string_view content) const {
  const openssl::Owned<CMS_ContentInfo> message{CMS_sign(
      keys_->certificate.get(), keys_->file.key.get(), keys_->file.certificates.get(),
      openssl::reader_of(content).get(), CMS_BINARY | CMS_CADES | CMS_DETACHED | CMS_NOSMIMECAP)};
  openssl::require(message != nullptr);
  return openssl::to_der(i2d_CMS_ContentInfo, message.get());
}

}  // namespace sitekeep::report
