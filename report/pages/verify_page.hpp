#pragma once

#include <string>

#include "report/pages/page_writer.hpp"

/// verify.html is the same in every kind of bag, so that a copy which the reader trusts checks any.
namespace sitekeep::report {

/// It makes the checks of `verify`, and names the same files for the same problems. The table in
/// tests/report/pages/tamper_table.hpp holds both to that. They differ in these ways:
/// - The page has no --trust, so it does not check who issued a certificate.
/// - It knows RSA, RSA-PSS, and ECDSA on P-256, P-384 and P-521, with SHA-256, SHA-384 or SHA-512.
///   Served over plain HTTP, it knows none. With an unknown algorithm, or a time-stamp with SHA-1,
///   the result is amber and nothing is green. Both refuse a signature with SHA-1.
/// - It reads only the fields that it needs, so `verify` may call a list malformed that it can use.
/// - It compares names in NFC, since macOS may decompose them, and passes over files beside the
///   bag.
/// - A browser cannot tell a symbolic link from its target.
/// A file above 67 MB is hashed in slices, so its size does not matter.
[[nodiscard]] Script verify_script();

/// What templates/verify.html needs beyond the messages and the main facts. `capture_digest` is
/// empty unless the bag has just one capture.
[[nodiscard]] Fields verify_fields(const std::string& capture_digest);

void add_verify_page(const PageWriter& writer, const std::string& capture_digest);

}  // namespace sitekeep::report
