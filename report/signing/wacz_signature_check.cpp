#include "report/signing/wacz_signature_check.hpp"

#include <fmt/format.h>
#include <openssl/x509v3.h>

#include "common/base/base64.hpp"
#include "common/base/digest.hpp"
#include "report/signing/time_stamp.hpp"
#include "report/signing/wacz_keys.hpp"
#include "report/signing/wacz_signature.hpp"

namespace sitekeep::report {
namespace {

/// Empty if the field is absent or null, as authsign leaves it.
std::string text_field(const nlohmann::json& json, const char* key) {
  const auto found = json.find(key);
  return found == json.end() || found->is_null() ? "" : found->get<std::string>();
}

/// Other tools write fractions of a second, or "+00:00".
std::optional<Timestamp> parse_created(const std::string& text) {
  constexpr std::size_t kToSeconds = 19;
  if (!text.ends_with('Z') && !text.ends_with("+00:00")) return std::nullopt;
  return parse_time(text.substr(0, kToSeconds) + 'Z');
}

/// Empty if the first of `chain` may sign, and leads to a trusted root at that time.
std::string cause_of_distrust(STACK_OF(X509) * chain, const Trust& trust, Timestamp time) {
  auto* const own = sk_X509_value(chain, 0);
  if (own == nullptr) return "it was signed with a key that has no certificate";
  if (!openssl::may_sign(own)) return "its key usage does not allow signatures";
  X509_STORE_set_purpose(trust.store(), X509_PURPOSE_ANY);
  const openssl::Owned<X509_STORE_CTX> context{X509_STORE_CTX_new()};
  openssl::require(context && X509_STORE_CTX_init(context.get(), trust.store(), own, chain) == 1);
  X509_STORE_CTX_set_time(context.get(), 0, time.time_since_epoch().count());
  if (X509_verify_cert(context.get()) == 1) return {};
  return X509_verify_cert_error_string(X509_STORE_CTX_get_error(context.get()));
}

/// Each step throws openssl::BadAttestation, or a JSON exception for a field of the wrong type.
class WaczSignatureCheck {
 public:
  WaczSignatureCheck(const nlohmann::json& data, const nlohmann::json& claim,
                     const std::string& path, const Trust& trust, std::vector<Problem>& problems)
      : data_{data}, claim_{claim}, path_{path}, trust_{trust}, problems_{problems} {}

  Attestations run(const std::string& hash) {
    if (data_.at("hash") != hash)
      throw openssl::BadAttestation{"has the signature of another datapackage.json"};
    if (!created_) throw openssl::BadAttestation{"does not say when, in UTC, it was signed"};
    find_signer();
    if (!openssl::is_signed_by(key_.get(), hash, from_base64(signature_)))
      throw openssl::BadAttestation{
          "has a signature that does not match its key and the hash of datapackage.json"};
    auto* const own = sk_X509_value(chain_.get(), 0);
    found_.signature = {own != nullptr ? openssl::subject_of(own)
                                       : "a key without a certificate, whose SHA-256 is " +
                                             sha256_hex(openssl::to_der(i2d_PUBKEY, key_.get())),
                        format_time(*created_)};
    const auto stamped_at = check_stamp(*created_);
    if (trust_) judge_signer(found_.stamp.trusted ? stamped_at : current_time());
    return found_;
  }

 private:
  /// Beside a bare key, the certificates are those that datapackage.json announces.
  void find_signer() {
    auto announced = openssl::read_pem_chain(text_field(claim_, "certificates"));
    auto* const expected = sk_X509_value(announced.get(), 0);
    if (const auto bare = text_field(data_, "publicKey"); !bare.empty()) {
      key_ = openssl::from_der(d2i_PUBKEY, from_base64(bare));
      if (!text_field(data_, "domain").empty())
        throw openssl::BadAttestation{"names a domain, but has no certificate that proves it"};
      if (key_ && expected != nullptr && EVP_PKEY_eq(key_.get(), X509_get0_pubkey(expected)) != 1)
        throw openssl::BadAttestation{"has another key than datapackage.json announces"};
      chain_ = std::move(announced);
      return;
    }
    chain_ = openssl::read_pem_chain(text_field(data_, "domainCert"));
    auto* const own = sk_X509_value(chain_.get(), 0);
    if (own == nullptr) throw openssl::BadAttestation{"has neither a key nor a certificate"};
    if (expected != nullptr && X509_cmp(own, expected) != 0) {
      throw openssl::BadAttestation{
          fmt::format("is signed by {}, with another certificate than datapackage.json announces",
                      openssl::subject_of(own))};
    }
    if (data_.at("domain") != openssl::domain_of(own))
      throw openssl::BadAttestation{"names another domain than its certificate does"};
    key_.reset(X509_get_pubkey(own));
  }

  /// Returns the stamp's time, if there is one.
  Timestamp check_stamp(Timestamp created) {
    const auto encoded = text_field(data_, "timeSignature");
    if (encoded.empty()) {
      if (claim_.value("stamped", false))
        throw openssl::BadAttestation{"lacks the time-stamp that datapackage.json announces"};
      return {};
    }
    const AttestationFiles files{.stamp_path = path_,
                                 .stamp = from_base64(encoded),
                                 .stamp_certificates = text_field(data_, "timestampCert")};
    found_.stamp = check_attestations(signature_, files, trust_, problems_).stamp;
    if (found_.stamp.by.empty()) return {};
    const auto stamp = read_time_stamp(*files.stamp, signature_, files.stamp_certificates);
    const auto named = openssl::read_pem_chain(files.stamp_certificates);
    const auto* const authority = sk_X509_value(named.get(), 0);
    if (authority == nullptr ||
        X509_cmp(authority, openssl::check_signer(stamp.token.get(), nullptr)) != 0)
      throw openssl::BadAttestation{"names another authority than the one that stamped it"};
    if (std::chrono::abs(stamp.time - created) > kWaczStampTolerance)
      throw openssl::BadAttestation{
          "was stamped more than ten minutes from the time in its `created` field"};
    return stamp.time;
  }

  void judge_signer(Timestamp time) {
    const auto cause = cause_of_distrust(chain_.get(), trust_, time);
    found_.signature.trusted = cause.empty();
    if (!cause.empty()) problems_.push_back(distrust_of(path_, found_.signature, cause));
  }

  const nlohmann::json& data_;
  const nlohmann::json& claim_;
  const std::string& path_;
  const Trust& trust_;
  std::vector<Problem>& problems_;
  std::string signature_ = data_.at("signature");  ///< In Base64. The stamp is of this text.
  std::optional<Timestamp> created_ = parse_created(data_.at("created"));
  openssl::Owned<EVP_PKEY> key_;
  openssl::Certificates chain_;
  Attestations found_;
};

}  // namespace

Attestations check_wacz_signature(const nlohmann::json& digest, const nlohmann::json& package,
                                  const std::string& path, const Trust& trust,
                                  std::vector<Problem>& problems) {
  try {
    const auto claim = package.value(kWaczClaimField, nlohmann::json::object());
    const auto data = digest.value("signedData", nlohmann::json{});
    if (data.is_null()) {
      if (claim.empty()) return {};
      throw openssl::BadAttestation{"lacks the signature that datapackage.json announces"};
    }
    // No signature covers the `created` beside it.
    if (!claim.empty() && data.at("created") != package.at("created"))
      throw openssl::BadAttestation{"gives another time than datapackage.json"};
    return WaczSignatureCheck{data, claim, path, trust, problems}.run(digest.at("hash"));
  } catch (const openssl::BadAttestation& refusal) {
    problems.push_back({Problem::Kind::changed, path, refusal.what()});
  } catch (const nlohmann::json::exception& error) {
    problems.push_back({Problem::Kind::malformed, path,
                        "has a signature that cannot be understood: " + json_fault(error)});
  }
  return {};
}

}  // namespace sitekeep::report
