#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "common/base/json.hpp"
#include "report/signing/attestation.hpp"

/// Signs a WACZ as the draft "WACZ Signing and Verification" (wacz-auth 0.1.0) says.
namespace sitekeep::report {

// The signature is ECDSA over the seal, as r and then s, which is what ReplayWeb.page wants. The
// draft allows no RSA, and stamps only a signature, so an RSA key or a time-stamp alone is refused.
// - With a time-stamp, `signedData` names the signer by `domain` and `domainCert`, and has
//   `timeSignature` and `timestampCert`.
// - Without one, a key on P-384 is named by `publicKey`. ReplayWeb.page reads that field on no
//   other curve, so those keep `domain`, with a warning that the draft then wants a time-stamp.
//
// `domain` is the certificate's common name, or else its first DNS name. It gets a warning if it is
// no host name. py-wacz wants `created` to be equal in both files, so each signed WACZ has a new
// seal.

/// The field of datapackage.json that announces the signature, so that the seal shows its removal.
/// It holds `certificates`, in PEM, and `stamped`.
inline constexpr const char* kWaczClaimField = "sitekeep_signature";

/// How far the time-stamp may be from `created`.
inline constexpr std::chrono::minutes kWaczStampTolerance{10};

struct SignedWacz {
  std::string package;  ///< The text of datapackage.json.
  Json signed_data;     ///< For datapackage-digest.json.
  std::string stamp_failure;
  std::vector<std::string> warnings;  ///< Where it has to depart from the draft.
};

/// Throws std::invalid_argument, with what to do, unless these can sign a WACZ.
void require_wacz_signer(const Attestors& attestors);

/// Dates `package` now, as the draft wants, and adds the claim to it. If the authority gives no
/// stamp, it is signed without one.
[[nodiscard]] SignedWacz sign_wacz(Json package, const Attestors& attestors);

}  // namespace sitekeep::report
