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

/// Ends the message of each problem that one more trusted certificate may solve.
constexpr std::string_view kAddCertificate = "add it to that file, and run this again";

/// The certificate that OpenSSL's `cause` says is not among the trusted ones, or an empty text.
std::string_view missing_certificate(const std::string& cause) {
  const auto is_cause = [&](int code) { return cause == X509_verify_cert_error_string(code); };
  if (is_cause(X509_V_ERR_DEPTH_ZERO_SELF_SIGNED_CERT)) return "certificate";
  if (is_cause(X509_V_ERR_SELF_SIGNED_CERT_IN_CHAIN) ||
      is_cause(X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT) ||
      is_cause(X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT_LOCALLY))
    return "root certificate";
  return {};
}

Problem distrust_of_stamp(const std::string& path, const Attested& stamp,
                          const std::string& cause) {
  const auto missing = missing_certificate(cause);
  if (missing.empty()) return distrust_of(path, stamp, cause);
  return {Problem::Kind::untrusted, path,
          fmt::format("is a time-stamp by {}, and the --trust file lacks that time-stamp "
                      "authority's {}. Get it from the authority, {}",
                      stamp.by, missing, kAddCertificate)};
}

class AttestationCheck {
 public:
  AttestationCheck(const AttestationFiles& files, const Trust& trust,
                   std::vector<Problem>& problems)
      : files_{files}, trust_{trust.store()}, problems_{problems} {}

  Attestations run(const std::string& content) {
    // The stamp first: it sets the time at which the signer's certificate is judged.
    if (files_.stamp) check_stamp(*files_.stamp, files_.signature.value_or(content));
    if (files_.signature) check_signature(*files_.signature, content);
    return found_;
  }

 private:
  void judge_at(Timestamp time) {
    X509_VERIFY_PARAM_set_time(X509_STORE_get0_param(trust_), time.time_since_epoch().count());
  }

  void distrust_signer(const std::string& cause) {
    problems_.push_back(distrust_of(files_.signature_path, found_.signature, cause));
  }

  void check_stamp(const std::string& der, const std::string& content) {
    auto kind = Problem::Kind::changed;
    try {
      const auto stamp = read_time_stamp(der, content, files_.stamp_certificates);
      found_.stamp = {stamp.authority, format_time(stamp.time)};
      if (trust_ == nullptr) return;
      // Earlier releases took a stamp that is signed with SHA-1, so such a one is only not trusted.
      kind = Problem::Kind::untrusted;
      openssl::require_safe_digest(stamp.token.get());
      judge_at(stamp.time);
      X509_STORE_set_purpose(trust_, X509_PURPOSE_TIMESTAMP_SIGN);
      found_.stamp.trusted =
          CMS_verify(stamp.token.get(), nullptr, trust_, nullptr, nullptr, CMS_BINARY) == 1;
      if (!found_.stamp.trusted)
        problems_.push_back(
            distrust_of_stamp(files_.stamp_path, found_.stamp, openssl::take_error()));
    } catch (const openssl::BadAttestation& refusal) {
      problems_.push_back({kind, files_.stamp_path, refusal.what()});
    }
  }

  void check_signature(const std::string& der, const std::string& content) {
    try {
      const auto message = openssl::from_der(d2i_CMS_ContentInfo, der);
      auto* const signer = openssl::check_signer(message.get(), openssl::reader_of(content).get());
      openssl::require_safe_digest(message.get());
      if (CMS_is_detached(message.get()) != 1)
        throw openssl::BadAttestation{"is not a detached signature"};
      auto& found = found_.signature;
      found = {openssl::subject_of(signer), claimed_signing_time(message.get())};
      found.fingerprint = openssl::fingerprint_of(signer);
      if (trust_ == nullptr) return;
      if (!found_.stamp.trusted) judge_at(current_time());
      X509_STORE_set_purpose(trust_, X509_PURPOSE_ANY);  // Not only e-mail certificates.
      if (!openssl::may_sign(signer)) {
        distrust_signer("its key usage does not allow signatures");
      } else if (CMS_verify(message.get(), nullptr, trust_, openssl::reader_of(content).get(),
                            nullptr, CMS_BINARY) != 1) {
        distrust_signer(openssl::take_error());
      } else {
        found.trusted = true;
      }
    } catch (const openssl::BadAttestation& refusal) {
      problems_.push_back({Problem::Kind::changed, files_.signature_path, refusal.what()});
    }
  }

  const AttestationFiles& files_;
  X509_STORE* trust_;
  std::vector<Problem>& problems_;
  Attestations found_;
};

}  // namespace

Problem distrust_of(const std::string& path, const Attested& attested, const std::string& cause) {
  if (const auto missing = missing_certificate(cause); !missing.empty()) {
    return {Problem::Kind::untrusted, path,
            fmt::format("is signed by {}, and the --trust file lacks that signer's {}. If you have "
                        "put the sender's there already, then another key has signed this. If not, "
                        "get it from the sender separately, {}",
                        attested.by, missing, kAddCertificate)};
  }
  return {Problem::Kind::untrusted, path,
          fmt::format("is by {}, whose certificate --trust does not vouch for: {}", attested.by,
                      cause)};
}

bool only_certificates_are_missing(const std::vector<Problem>& problems) {
  return !problems.empty() && std::ranges::all_of(problems, [](const Problem& problem) {
    return problem.kind == Problem::Kind::untrusted && problem.message.ends_with(kAddCertificate);
  });
}

Trust::Trust(const std::filesystem::path& path) {
  if (path.empty()) return;
  const auto certificates = read_key_file("trust", path).certificates;
  const int count = sk_X509_num(certificates.get());
  if (count == 0) {
    throw std::invalid_argument{fmt::format("--trust: {} holds no certificate", path.string())};
  }
  store_ = openssl::Owned<X509_STORE>{X509_STORE_new()};
  for (int i = 0; i < count; ++i) {
    openssl::require(X509_STORE_add_cert(store(), sk_X509_value(certificates.get(), i)) == 1);
  }
}

Attestations check_attestations(const std::string& content, const AttestationFiles& files,
                                const Trust& trust, std::vector<Problem>& problems) {
  return AttestationCheck{files, trust, problems}.run(content);
}

Attestations check_attestations(Audit& audit, const Trust& trust) {
  const auto read = [&](std::string_view name, bool announced) -> std::optional<std::string> {
    if (audit.has(name) && announced) return audit.read_text(name);
    if (audit.has(name)) audit.note(Problem::Kind::added, name, "is not announced in bag-info.txt");
    if (announced)
      audit.note(Problem::Kind::missing, name, "is announced in bag-info.txt, but not there");
    return std::nullopt;
  };
  const auto info = audit.read_text(kBagInfo).value_or("");
  const auto signer = bag_info_value(info, kSignerLabel);
  const auto stamp_claim = bag_info_value(info, kStampLabel);
  AttestationFiles files{std::string{kSignatureFile}, std::string{kTimeStampFile},
                         read(kSignatureFile, !signer.empty()),
                         read(kTimeStampFile, stamp_claim == kTimeStampFile)};
  if (!files.signature && !signer.empty()) files.stamp.reset();  // It is of what is missing.

  Attestations found;
  std::vector<Problem> problems;
  if (const auto manifest =
          files.signature || files.stamp ? audit.read_text(kTagManifest) : std::nullopt)
    found = check_attestations(*manifest, files, trust, problems);
  for (const auto& [kind, path, message] : problems) audit.note(kind, path, message);
  const auto& actual = found.signature;
  const auto fingerprint = bag_info_value(info, kFingerprintLabel);  // Earlier releases gave none.
  if (!actual.by.empty() && actual.by != signer) {
    audit.note(Problem::Kind::changed, kSignatureFile,
               fmt::format("is by {}, but the report says {}", actual.by, signer));
  } else if (!actual.by.empty() && !fingerprint.empty() && actual.fingerprint != fingerprint) {
    audit.note(
        Problem::Kind::changed, kSignatureFile,
        "was made with another certificate than the report says, though under the same name");
  }
  found.stamp_not_obtained = stamp_claim == kStampNotObtained;
  return found;
}

}  // namespace sitekeep::report
