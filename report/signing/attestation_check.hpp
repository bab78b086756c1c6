#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/formats/audit.hpp"

struct x509_store_st;

namespace sitekeep::report {

// Without trusted certificates, each proof is still checked against its content, and a signature
// with SHA-1 is refused. With them:
// - If a bag has a proof of its own, that one must be trusted.
// - Otherwise each of its captures needs a trusted proof from its night. An exhibit with a redacted
//   copy, or of a capture of format 1, needs a proof of its own.
// - In an archive, the newest capture needs one. It covers the earlier ones, so the key may change.

/// The certificates that the user trusts, if any were given. For one thread.
class Trust {
 public:
  Trust() = default;
  /// An empty path gives none. Throws std::invalid_argument if the file holds no certificate.
  explicit Trust(const std::filesystem::path& path);

  explicit operator bool() const { return store_ != nullptr; }
  [[nodiscard]] x509_store_st* store() const { return store_.get(); }

 private:
  std::shared_ptr<x509_store_st> store_;
};

/// A signature or time-stamp that matches its content. All is empty if there is none that does.
struct Attested {
  std::string by;  ///< The certificate's subject.
  /// For a signature, the signer's own word, if it gives one.
  std::string at;
  bool trusted = false;     ///< Whether the certificate leads to one that the user trusts.
  std::string fingerprint;  ///< The SHA-256 of a CMS signer's certificate.
};

/// The problem that --trust does not vouch for the file at `path`.
[[nodiscard]] Problem distrust_of(const std::string& path, const Attested& attested,
                                  const std::string& cause);

/// Whether there are problems, and each says only that --trust lacks a certificate.
[[nodiscard]] bool only_certificates_are_missing(const std::vector<Problem>& problems);

struct Attestations {
  Attested signature;
  Attested stamp;
  bool stamp_not_obtained = false;  ///< The report says that it asked for one in vain.

  [[nodiscard]] bool is_trusted() const { return signature.trusted || stamp.trusted; }
};

/// A signature of some content, and a time-stamp of that signature or else of the content.
struct AttestationFiles {
  std::string signature_path;  ///< The two paths name them in problems.
  std::string stamp_path;
  std::optional<std::string> signature;
  std::optional<std::string> stamp;
  std::string stamp_certificates;  ///< In PEM, if they come beside the stamp.
};

/// Checks that each matches. With `trust`, their certificates must also lead to one in it, at the
/// time of a trusted stamp or else now. Adds what is wrong to `problems`.
[[nodiscard]] Attestations check_attestations(const std::string& content,
                                              const AttestationFiles& files, const Trust& trust,
                                              std::vector<Problem>& problems);

/// The same for a bag's own two, which must be just as bag-info.txt announces them, and are of
/// its tag manifest. Notes the problems in `audit`.
[[nodiscard]] Attestations check_attestations(Audit& audit, const Trust& trust);

}  // namespace sitekeep::report
