#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/timestamp.hpp"
#include "report/words/words.hpp"

namespace sitekeep::report {

/// What a recorded certificate says of itself. Nothing here is validated.
struct CertificateFacts {
  std::string subject;
  std::string issuer;
  Timestamp not_before;
  Timestamp not_after;
  std::string sha256;  ///< Of its DER: the fingerprint that browsers show.
};

[[nodiscard]] std::optional<CertificateFacts> read_certificate(std::string_view pem);

/// Its subject, issuer and validity, a line each; or that it cannot be read.
[[nodiscard]] std::vector<std::string> describe(const std::optional<CertificateFacts>& certificate,
                                                const Words& words);

}  // namespace sitekeep::report
