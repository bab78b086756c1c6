#include "report/signing/wacz_signature.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "common/base/digest.hpp"
#include "common/base/programs.hpp"
#include "common/base/text.hpp"
#include "common/web/text/ascii.hpp"
#include "report/signing/signer_keys.hpp"
#include "report/signing/time_stamp.hpp"
#include "report/signing/wacz_keys.hpp"

namespace sitekeep::report {
namespace {

bool is_host_name(std::string_view name) {
  constexpr std::string_view kAllowed = "abcdefghijklmnopqrstuvwxyz0123456789-.";
  return web::ascii::lowered(name).find_first_not_of(kAllowed) == std::string::npos;
}

/// Throws net::ServiceError.
void add_wacz_stamp(Json& signed_data, const net::Service& authority, Timestamp created) {
  const std::string signature = signed_data.at("signature");
  const auto der = request_time_stamp(authority, signature);
  const auto stamp = read_time_stamp(der, signature);
  if (std::chrono::abs(stamp.time - created) > kWaczStampTolerance) {
    throw net::ServiceError{
        fmt::format("the authority's time, {}, is more than ten minutes from this machine's",
                    format_time(stamp.time))};
  }
  const openssl::Certificates chain{CMS_get1_certs(stamp.token.get())};
  signed_data["timeSignature"] = to_base64(der);
  signed_data["timestampCert"] =
      openssl::pem_chain(openssl::check_signer(stamp.token.get(), nullptr), chain.get());
}

/// `authority` may be null. Throws net::ServiceError.
SignedWacz sign_wacz_once(Json& package, const Signer& signer, const net::Service* authority) {
  const auto& [certificate, file] = signer.keys();
  const auto chain = openssl::pem_chain(certificate.get(), file.certificates.get());
  const auto created = current_time();
  package["created"] = format_time(created);
  package[kWaczClaimField] = {{"certificates", chain}, {"stamped", authority != nullptr}};

  SignedWacz wacz{.package = package.dump(2)};
  const auto hash = "sha256:" + sha256_hex(wacz.package);
  const auto software = software_name();
  auto& data = wacz.signed_data;
  data = {{"hash", hash},
          {"created", package["created"]},
          {"software", software},
          {"version", software.substr(software.find(' ') + 1)},
          {"signature", to_base64(openssl::sign_raw(file.key.get(), hash))}};
  // Without a stamp the draft has only the bare key, which ReplayWeb.page takes to be on P-384.
  if (authority == nullptr && openssl::browser_curve(file.key.get()) == "P-384") {
    data["publicKey"] = to_base64(openssl::to_der(i2d_PUBKEY, file.key.get()));
    return wacz;
  }
  const auto domain = openssl::domain_of(certificate.get());
  data["domain"] = domain;
  data["domainCert"] = chain;
  if (!is_host_name(domain)) {
    wacz.warnings.push_back(fmt::format(
        "The wacz-auth draft wants a certificate for a host name, and this one is for \"{}\". "
        "ReplayWeb.page and `verify` take it, but a stricter tool may not.",
        printable(domain)));
  }
  if (authority != nullptr) {
    add_wacz_stamp(data, *authority, created);
  } else {
    wacz.warnings.emplace_back(
        "The wacz-auth draft wants a time-stamp beside a certificate. ReplayWeb.page and `verify` "
        "take this WACZ without one, but a stricter tool may not. A time-stamp, or a key on P-384, "
        "satisfies both.");
  }
  return wacz;
}

}  // namespace

void require_wacz_signer(const Attestors& attestors) {
  if (!attestors.signer) {
    throw std::invalid_argument{
        "a WACZ can be time-stamped only if it is signed; add --sign-key, or use --format zip"};
  }
  const auto& [certificate, file] = attestors.signer->keys();
  if (openssl::browser_curve(file.key.get()).empty()) {
    throw std::invalid_argument{
        "--sign-key: a WACZ needs an EC key on P-256, P-384 or P-521, since the wacz-auth draft "
        "allows only ECDSA and ReplayWeb.page knows only those curves. Use such a key, or --format "
        "zip. Without a key, a WACZ still holds any signature that the capture got when it was "
        "made"};
  }
  if (openssl::domain_of(certificate.get()).empty()) {
    throw std::invalid_argument{
        "--sign-cert: a WACZ names its signer by the certificate's common name or DNS name, and "
        "this one has neither"};
  }
}

SignedWacz sign_wacz(Json package, const Attestors& attestors) {
  const auto& signer = attestors.signer.value();
  try {
    return sign_wacz_once(package, signer, attestors.authority ? &*attestors.authority : nullptr);
  } catch (const net::ServiceError& error) {
    auto wacz = sign_wacz_once(package, signer, nullptr);
    wacz.stamp_failure = error.what();
    return wacz;
  }
}

}  // namespace sitekeep::report
