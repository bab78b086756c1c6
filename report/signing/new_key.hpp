#pragma once

#include <string>

namespace sitekeep::report {

/// Both are PEM.
struct NewKey {
  std::string private_key;  ///< Not encrypted, since nobody is there at night to unlock it.
  std::string certificate;
};

/// Makes a P-256 key, which can also sign a WACZ, and a self-signed certificate in the name of
/// `holder`. That lasts for 30 years, because every capture fails once it has expired.
[[nodiscard]] NewKey make_signing_key(const std::string& holder);

}  // namespace sitekeep::report
