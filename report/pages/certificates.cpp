#include "report/pages/certificates.hpp"

#include <openssl/pem.h>
#include <openssl/x509.h>

#include <array>
#include <ctime>
#include <memory>

#include "common/base/digest.hpp"
#include "report/words/display.hpp"

namespace sitekeep::report {
namespace {

using MemoryBio = std::unique_ptr<BIO, decltype(&BIO_free)>;

std::string distinguished_name(const X509_NAME* name) {
  const MemoryBio text{BIO_new(BIO_s_mem()), BIO_free};
  X509_NAME_print_ex(text.get(), name, 0, XN_FLAG_SEP_CPLUS_SPC | ASN1_STRFLGS_UTF8_CONVERT);
  char* start = nullptr;
  const auto length = BIO_get_mem_data(text.get(), &start);
  return length > 0 ? std::string(start, static_cast<std::size_t>(length)) : "";
}

std::optional<Timestamp> certificate_time(const ASN1_TIME* time) {
  std::tm parts{};
  if (ASN1_TIME_to_tm(time, &parts) != 1) return std::nullopt;
  return Timestamp{std::chrono::seconds{timegm(&parts)}};
}

}  // namespace

std::optional<CertificateFacts> read_certificate(std::string_view pem) {
  const MemoryBio input{BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free};
  const std::unique_ptr<X509, decltype(&X509_free)> certificate{
      PEM_read_bio_X509(input.get(), nullptr, nullptr, nullptr), X509_free};
  if (!certificate) return std::nullopt;
  const auto not_before = certificate_time(X509_get0_notBefore(certificate.get()));
  const auto not_after = certificate_time(X509_get0_notAfter(certificate.get()));
  std::array<unsigned char, 32> digest{};
  if (!not_before || !not_after ||
      X509_digest(certificate.get(), EVP_sha256(), digest.data(), nullptr) != 1) {
    return std::nullopt;
  }
  return CertificateFacts{distinguished_name(X509_get_subject_name(certificate.get())),
                          distinguished_name(X509_get_issuer_name(certificate.get())), *not_before,
                          *not_after, to_hex(std::string(digest.begin(), digest.end()))};
}

std::vector<std::string> describe(const std::optional<CertificateFacts>& certificate,
                                  const Words& words) {
  if (!certificate) return {words.say("certificate_unreadable")};
  return {words.say("certificate_subject", {{"name", certificate->subject}}),
          words.say("certificate_issuer", {{"name", certificate->issuer}}),
          words.say("certificate_validity",
                    {{"start", readable_time(format_time(certificate->not_before))},
                     {"end", readable_time(format_time(certificate->not_after))}})};
}

}  // namespace sitekeep::report
