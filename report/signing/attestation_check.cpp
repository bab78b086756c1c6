#include "report/signing/attestation_check.hpp"

#include <fmt/format.h>
#include <openssl/x509v3.h>

#include <algorithm>

#include "common/base/text.hpp"
#include "common/formats/bag.hpp"
#include "report/signing/attestation_claim.hpp"
#include "report/signing/key_file.hpp"
#include "report/signing/time_stamp.hpp"

namespace sitekeep::report {
namespace {

openssl::Owned<X509_STORE> read_trust(const std::filesystem::path& path) {
  if (path.empty()) return nullptr;
  const auto certificates = read_key_file("trust", path).certificates;
  const int count = sk_X509_num(certificates.get());
  if (count == 0) {
    throw std::invalid_argument{fmt::format("--trust: {} holds no certificate", path.string())};
  }
  openssl::Owned<X509_STORE> store{X509_STORE_new()};
  for (int i = 0; i < count; ++i) {
    openssl::require(X509_STORE_add_cert(store.get(), sk_X509_value(certificates.get(), i)) == 1);
  }
  return store;
}

std::string bag_info_value(std::string_view info, std::string_view label) {
  const auto start = fmt::format("{}: ", label);
  for (const auto line : split(info, '\n')) {
    if (line.starts_with(start)) return std::string{line.substr(start.size())};
  }
  return {};
}

std::string claimed_signing_time(CMS_ContentInfo* message) {
  const auto* const signer = sk_CMS_SignerInfo_value(CMS_get0_SignerInfos(message), 0);
  for (const int type : {V_ASN1_UTCTIME, V_ASN1_GENERALIZEDTIME}) {
    const auto* const time = static_cast<const ASN1_TIME*>(
        CMS_signed_get0_data_by_OBJ(signer, OBJ_nid2obj(NID_pkcs9_signingTime), -1, type));
    if (time != nullptr) return format_time(openssl::time_of(time));
  }
  return {};
}

class AttestationCheck {
 public:
  AttestationCheck(Audit& audit, const std::filesystem::path& trust)
      : audit_{audit}, trust_{read_trust(trust)} {}

  Attestations run() {
    const auto info = audit_.read_text(kBagInfo).value_or("");
    const auto signer = bag_info_value(info, kSignerLabel);
    const auto stamp_claim = bag_info_value(info, kStampLabel);
    found_.stamp_not_obtained = stamp_claim == kStampNotObtained;
    const auto signature = read(kSignatureFile, !signer.empty());
    const auto stamp = read(kTimeStampFile, stamp_claim == kTimeStampFile);
    if (!signature && !stamp) return found_;
    const auto manifest = audit_.read_text(kTagManifest);
    if (!manifest) return found_;

    // The stamp first: it sets the time at which the signer's certificate is judged.
    if (stamp && (signature || signer.empty())) check_stamp(*stamp, signature.value_or(*manifest));
    if (signature) check_signature(*signature, *manifest);
    if (const auto& actual = found_.signature.by;
        !signer.empty() && !actual.empty() && actual != signer) {
      audit_.note(Problem::Kind::changed, kSignatureFile,
                  fmt::format("is by {}, but the report says {}", actual, signer));
    }
    return found_;
  }

 private:
  std::optional<std::string> read(std::string_view name, bool announced) {
    if (audit_.has(name)) return audit_.read_text(name);
    if (announced) {
      audit_.note(Problem::Kind::missing, name, "is announced in bag-info.txt, but not there");
    }
    return std::nullopt;
  }

  void judge_at(Timestamp time) {
    X509_VERIFY_PARAM_set_time(X509_STORE_get0_param(trust_.get()),
                               time.time_since_epoch().count());
  }

  void distrust(std::string_view name, const Attested& attested, const std::string& cause) {
    audit_.note(Problem::Kind::untrusted, name,
                fmt::format("is by {}, whose certificate --trust does not vouch for: {}",
                            attested.by, cause));
  }

  void check_stamp(const std::string& der, const std::string& content) {
    try {
      const auto stamp = read_time_stamp(der, content);
      found_.stamp = {stamp.authority, format_time(stamp.time)};
      if (!trust_) return;
      judge_at(stamp.time);
      X509_STORE_set_purpose(trust_.get(), X509_PURPOSE_TIMESTAMP_SIGN);
      found_.stamp.trusted =
          CMS_verify(stamp.token.get(), nullptr, trust_.get(), nullptr, nullptr, CMS_BINARY) == 1;
      if (!found_.stamp.trusted) distrust(kTimeStampFile, found_.stamp, openssl::take_error());
    } catch (const openssl::BadAttestation& refusal) {
      audit_.note(Problem::Kind::changed, kTimeStampFile, refusal.what());
    }
  }

  void check_signature(const std::string& der, const std::string& manifest) {
    try {
      const auto message = openssl::from_der(d2i_CMS_ContentInfo, der);
      auto* const signer = openssl::check_signer(message.get(), openssl::reader_of(manifest).get());
      if (CMS_is_detached(message.get()) != 1)
        throw openssl::BadAttestation{"is not a detached signature"};
      auto& found = found_.signature;
      found = {openssl::subject_of(signer), claimed_signing_time(message.get())};
      if (!trust_) return;
      if (!found_.stamp.trusted) judge_at(current_time());
      X509_STORE_set_purpose(trust_.get(), X509_PURPOSE_ANY);  // Not only e-mail certificates.
      if (!openssl::may_sign(signer)) {
        distrust(kSignatureFile, found, "its key usage does not allow signatures");
      } else if (CMS_verify(message.get(), nullptr, trust_.get(),
                            openssl::reader_of(manifest).get(), nullptr, CMS_BINARY) != 1) {
        distrust(kSignatureFile, found, openssl::take_error());
      } else {
        found.trusted = true;
      }
    } catch (const openssl::BadAttestation& refusal) {
      audit_.note(Problem::Kind::changed, kSignatureFile, refusal.what());
    }
  }

  Audit& audit_;
  openssl::Owned<X509_STORE> trust_;
  Attestations found_;
};

}  // namespace

Attestations check_attestations(Audit& audit, const std::filesystem::path& trust) {
  return AttestationCheck{audit, trust}.run();
}

}  // namespace sitekeep::report
