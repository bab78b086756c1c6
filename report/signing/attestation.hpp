#pragma once

#include <optional>

#include "common/formats/bag.hpp"
#include "common/net/service.hpp"
#include "report/signing/attestation_claim.hpp"
#include "report/signing/signer.hpp"

namespace sitekeep::report {

/// Who vouches for a report: a signer, a time-stamping authority, or both.
struct Attestors {
  std::optional<Signer> signer;
  std::optional<net::Service> authority;
};

/// What a report will say if all goes well. `attestors` may be null.
[[nodiscard]] AttestationClaim claim_of(const Attestors* attestors);

/// The claim, as lines for bag-info.txt, where the seal covers it.
[[nodiscard]] BagWriter::Fields claim_fields(const AttestationClaim& claim);

/// Adds to a sealed bag the files that `claim` announces: the signature of the tag manifest, and
/// the time-stamp of that signature, or of the tag manifest if there is none. Throws
/// net::ServiceError if the authority gives no stamp.
void attest(BagWriter& bag, const Attestors& attestors, const AttestationClaim& claim);

}  // namespace sitekeep::report
