#pragma once

#include <filesystem>
#include <string>

#include "common/formats/audit.hpp"

namespace sitekeep::report {

/// A signature or time-stamp that matches its bag. All is empty if there is none that does.
struct Attested {
  std::string by;  ///< The certificate's subject.
  /// For a signature, the signer's own word, if it gives one.
  std::string at;
  bool trusted = false;  ///< Whether the certificate leads to one that the user trusts.
};

struct Attestations {
  Attested signature;
  Attested stamp;
  bool stamp_not_obtained = false;  ///< The report says that it asked for one in vain.
};

/// Checks that the signature and time-stamp which bag-info.txt announces are there, and that any
/// which is there matches the tag manifest. With a `trust` file, their certificates must also lead
/// to one in it, at the time of a trusted stamp or else now. Notes the problems in `audit`. Throws
/// std::invalid_argument if `trust` holds no certificate.
[[nodiscard]] Attestations check_attestations(Audit& audit, const std::filesystem::path& trust);

}  // namespace sitekeep::report
