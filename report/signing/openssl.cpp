#include "report/signing/openssl.hpp"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include <algorithm>
#include <array>
#include <ctime>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"

namespace sitekeep::report::openssl {
namespace {

constexpr std::array kSafeDigests{NID_sha224,     NID_sha256,     NID_sha384,   NID_sha512,
                                  NID_sha512_224, NID_sha512_256, NID_sha3_224, NID_sha3_256,
                                  NID_sha3_384,   NID_sha3_512};

/// Only the attribute of RFC 5035, if there is one, keeps the certificate from being altered.
/// OpenSSL checks it only together with the chain.
bool names_other_certificate(const CMS_SignerInfo* signer, const X509* certificate,
                             int own_digest) {
  const auto is_named_in = [&](std::string_view attribute) {
    return std::ranges::any_of(
        std::array{NID_sha1, NID_sha256, NID_sha384, NID_sha512, own_digest}, [&](int kind) {
          std::array<unsigned char, EVP_MAX_MD_SIZE> digest{};
          unsigned size = 0;
          return X509_digest(certificate, EVP_get_digestbynid(kind), digest.data(), &size) == 1 &&
                 attribute.find(std::string{digest.begin(), digest.begin() + size}) !=
                     std::string_view::npos;
        });
  };
  return std::ranges::any_of(
      std::array{NID_id_smime_aa_signingCertificate, NID_id_smime_aa_signingCertificateV2},
      [&](int type) {
        const auto attribute = bytes_of(static_cast<const ASN1_STRING*>(
            CMS_signed_get0_data_by_OBJ(signer, OBJ_nid2obj(type), -1, V_ASN1_SEQUENCE)));
        return !attribute.empty() && !is_named_in(attribute);
      });
}

}  // namespace

std::string take_error() {
  const char* detail = nullptr;
  const char* const reason = ERR_reason_error_string(ERR_peek_last_error_data(&detail, nullptr));
  std::string text = reason == nullptr ? "an unknown error" : reason;
  constexpr std::string_view kVerifyError = "Verify error:";
  if (const std::string_view more = detail == nullptr ? "" : detail;
      more.starts_with(kVerifyError)) {
    text = trim(more.substr(kVerifyError.size()));
  }
  ERR_clear_error();
  return text;
}

void require(bool succeeded) {
  if (!succeeded) throw std::runtime_error{"OpenSSL failed: " + take_error()};
}

Owned<BIO> reader_of(std::string_view bytes) {
  Owned<BIO> reader{
      BIO_new_mem_buf(bytes.empty() ? "" : bytes.data(), static_cast<int>(bytes.size()))};
  require(reader != nullptr);
  return reader;
}

std::string_view bytes_of(const ASN1_STRING* text) {
  if (text == nullptr) return {};
  return {reinterpret_cast<const char*>(ASN1_STRING_get0_data(text)),
          static_cast<std::size_t>(ASN1_STRING_length(text))};
}

std::string subject_of(const X509* certificate) {
  const Owned<BIO> text{BIO_new(BIO_s_mem())};
  constexpr auto kForm = XN_FLAG_SEP_CPLUS_SPC | XN_FLAG_DN_REV | ASN1_STRFLGS_UTF8_CONVERT |
                         ASN1_STRFLGS_ESC_2253 | ASN1_STRFLGS_ESC_CTRL;
  require(X509_NAME_print_ex(text.get(), X509_get_subject_name(certificate), 0, kForm) >= 0);
  char* bytes = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(text.get(), &bytes));
  return size == 0 ? "a certificate without a name" : printable({bytes, size});
}

Certificates read_pem_chain(std::string_view text) {
  const auto no_password = [](char*, int, int, void*) { return 0; };
  const auto reader = reader_of(text);
  Certificates chain{sk_X509_new_null()};
  while (const Owned<X509> next{PEM_read_bio_X509(reader.get(), nullptr, no_password, nullptr)})
    require(X509_add_cert(chain.get(), next.get(), X509_ADD_FLAG_UP_REF) == 1);
  ERR_clear_error();
  return chain;
}

std::string fingerprint_of(const X509* certificate) {
  return sha256_hex(to_der(i2d_X509, certificate));
}

Timestamp time_of(const ASN1_TIME* time) {
  std::tm parts{};
  if (time == nullptr || ASN1_TIME_to_tm(time, &parts) != 1) {
    throw BadAttestation{"holds a time that cannot be read"};
  }
  return Timestamp{std::chrono::seconds{timegm(&parts)}};
}

bool may_sign(X509* certificate) {
  return (X509_get_key_usage(certificate) & (KU_DIGITAL_SIGNATURE | KU_NON_REPUDIATION)) != 0;
}

X509* check_signer(CMS_ContentInfo* message, BIO* content) {
  if (message == nullptr || sk_CMS_SignerInfo_num(CMS_get0_SignerInfos(message)) != 1) {
    ERR_clear_error();
    throw BadAttestation{"is not a CMS signature by one signer"};
  }
  if (CMS_verify(message, nullptr, nullptr, content, nullptr,
                 CMS_BINARY | CMS_NO_SIGNER_CERT_VERIFY) != 1) {
    throw BadAttestation{"does not match what it should sign (" + take_error() + ")"};
  }
  X509* certificate = nullptr;
  X509_ALGOR* digest = nullptr;
  auto* const signer = sk_CMS_SignerInfo_value(CMS_get0_SignerInfos(message), 0);
  CMS_SignerInfo_get0_algs(signer, nullptr, &certificate, &digest, nullptr);
  if (names_other_certificate(signer, certificate, OBJ_obj2nid(digest->algorithm)))
    throw BadAttestation{"holds another certificate than the one that it was made with"};
  return certificate;
}

void require_safe_digest(CMS_ContentInfo* message) {
  X509_ALGOR* digest = nullptr;
  CMS_SignerInfo_get0_algs(sk_CMS_SignerInfo_value(CMS_get0_SignerInfos(message), 0), nullptr,
                           nullptr, &digest, nullptr);
  if (const int used = OBJ_obj2nid(digest->algorithm); std::ranges::count(kSafeDigests, used) == 0)
    throw BadAttestation{std::string{"is signed with an unsafe digest, "} + OBJ_nid2sn(used)};
}

}  // namespace sitekeep::report::openssl
