#include "report/signing/openssl.hpp"

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <ctime>

#include "common/base/text.hpp"

namespace sitekeep::report::openssl {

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

std::string subject_of(const X509* certificate) {
  const Owned<BIO> text{BIO_new(BIO_s_mem())};
  constexpr auto kForm = XN_FLAG_SEP_CPLUS_SPC | XN_FLAG_DN_REV | ASN1_STRFLGS_UTF8_CONVERT |
                         ASN1_STRFLGS_ESC_2253 | ASN1_STRFLGS_ESC_CTRL;
  require(X509_NAME_print_ex(text.get(), X509_get_subject_name(certificate), 0, kForm) >= 0);
  char* bytes = nullptr;
  const auto size = static_cast<std::size_t>(BIO_get_mem_data(text.get(), &bytes));
  return size == 0 ? "a certificate without a name" : printable({bytes, size});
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
    throw BadAttestation{"is no CMS signature by one signer"};
  }
  if (CMS_verify(message, nullptr, nullptr, content, nullptr,
                 CMS_BINARY | CMS_NO_SIGNER_CERT_VERIFY) != 1) {
    throw BadAttestation{"does not match what it should sign (" + take_error() + ")"};
  }
  X509* certificate = nullptr;
  CMS_SignerInfo_get0_algs(sk_CMS_SignerInfo_value(CMS_get0_SignerInfos(message), 0), nullptr,
                           &certificate, nullptr, nullptr);
  return certificate;
}

}  // namespace sitekeep::report::openssl
