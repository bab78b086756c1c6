#include "report/signing/time_stamp.hpp"

#include <fmt/format.h>

#include <openssl/err.h>
#include <openssl/x509v3.h>
#include <cstring>

#include "common/base/digest.hpp"

namespace sitekeep::report {
namespace {

openssl::Owned<TS_REQ> make_stamp_request(std::string_view content) {
  Hasher hasher;
  hasher.update(content);
  auto digest = hasher.raw();
  std::uint64_t random = 0;
  std::memcpy(&random, random_bytes(sizeof random).data(), sizeof random);

  const openssl::Owned<X509_ALGOR> algorithm{X509_ALGOR_new()};
  const openssl::Owned<TS_MSG_IMPRINT> imprint{TS_MSG_IMPRINT_new()};
  const openssl::Owned<ASN1_INTEGER> nonce{ASN1_INTEGER_new()};
  openssl::Owned<TS_REQ> request{TS_REQ_new()};
  openssl::require(
      algorithm && imprint && nonce && request &&
      X509_ALGOR_set0(algorithm.get(), OBJ_nid2obj(NID_sha256), V_ASN1_NULL, nullptr) &&
      TS_MSG_IMPRINT_set_algo(imprint.get(), algorithm.get()) &&
      TS_MSG_IMPRINT_set_msg(imprint.get(), reinterpret_cast<unsigned char*>(digest.data()),
                             static_cast<int>(digest.size())) &&
      ASN1_INTEGER_set_uint64(nonce.get(), random) && TS_REQ_set_version(request.get(), 1) &&
      TS_REQ_set_msg_imprint(request.get(), imprint.get()) &&
      TS_REQ_set_nonce(request.get(), nonce.get()) && TS_REQ_set_cert_req(request.get(), 1));
  return request;
}

bool is_imprint_of(TS_MSG_IMPRINT* imprint, std::string_view content) {
  return OBJ_obj2nid(TS_MSG_IMPRINT_get_algo(imprint)->algorithm) == NID_sha256 &&
         to_hex(openssl::bytes_of(TS_MSG_IMPRINT_get_msg(imprint))) == sha256_hex(content);
}

}  // namespace

// OpenSSL's TS_RESP rests on PKCS #7, which knows neither RSA-PSS nor a signer named by key id.
TimeStamp read_time_stamp(std::string_view der, std::string_view content,
                          std::string_view certificates) {
  const auto parts = openssl::from_der(d2i_ASN1_SEQUENCE_ANY, der);
  const auto part = [&](int index) {
    const auto* const item = sk_ASN1_TYPE_value(parts.get(), index);
    return openssl::bytes_of(item != nullptr && item->type == V_ASN1_SEQUENCE ? item->value.sequence
                                                                              : nullptr);
  };
  const auto answer = openssl::from_der(d2i_TS_STATUS_INFO, part(0));
  if (!answer)
    throw openssl::BadAttestation{"is not an RFC 3161 response (" + openssl::take_error() + ")"};
  const auto status = ASN1_INTEGER_get(TS_STATUS_INFO_get0_status(answer.get()));
  if (status != TS_STATUS_GRANTED && status != TS_STATUS_GRANTED_WITH_MODS) {
    throw openssl::BadAttestation{fmt::format("is a refusal, with the RFC 3161 status {}", status)};
  }
  auto token = openssl::from_der(d2i_CMS_ContentInfo, part(1));
  const auto more = openssl::read_pem_chain(certificates);
  for (int i = 0; token && i < sk_X509_num(more.get()); ++i) {
    if (CMS_add1_cert(token.get(), sk_X509_value(more.get(), i)) != 1)
      ERR_clear_error();  // It is there.
  }
  auto* const signer = openssl::check_signer(token.get(), nullptr);
  auto facts =
      openssl::from_der(d2i_TS_TST_INFO, openssl::bytes_of(*CMS_get0_content(token.get())));
  if (!facts || OBJ_obj2nid(CMS_get0_eContentType(token.get())) != NID_id_smime_ct_TSTInfo) {
    throw openssl::BadAttestation{"signs something other than a time-stamp"};
  }
  if (!is_imprint_of(TS_TST_INFO_get_msg_imprint(facts.get()), content)) {
    throw openssl::BadAttestation{"is the time-stamp of other content"};
  }
  if (X509_check_purpose(signer, X509_PURPOSE_TIMESTAMP_SIGN, 0) != 1) {
    throw openssl::BadAttestation{fmt::format(
        "is by {}, whose certificate is not for time-stamping", openssl::subject_of(signer))};
  }
  const auto time = openssl::time_of(TS_TST_INFO_get_time(facts.get()));
  return {std::move(token), std::move(facts), openssl::subject_of(signer), time};
}

std::string request_time_stamp(const net::Service& authority, std::string_view content) {
  const auto request = make_stamp_request(content);
  auto der = net::post_to(authority, "application/timestamp-query",
                          openssl::to_der(i2d_TS_REQ, request.get()));
  try {
    const auto stamp = read_time_stamp(der, content);
    openssl::require_safe_digest(stamp.token.get());
    const auto* const nonce = TS_TST_INFO_get_nonce(stamp.facts.get());
    if (nonce == nullptr || ASN1_INTEGER_cmp(nonce, TS_REQ_get_nonce(request.get())) != 0) {
      throw openssl::BadAttestation{"is for another request: its nonce differs"};
    }
  } catch (const openssl::BadAttestation& refusal) {
    throw net::ServiceError{fmt::format("the authority's answer {}", refusal.what())};
  }
  return der;
}

}  // namespace sitekeep::report
