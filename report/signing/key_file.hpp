#pragma once

#include <filesystem>
#include <string>

#include "report/signing/openssl.hpp"

namespace sitekeep::report {

/// The private key and the certificates in a file.
struct KeyFile {
  openssl::Owned<EVP_PKEY> key;
  openssl::Certificates certificates{sk_X509_new_null()};
  bool wanted_password = false;
};

/// Reads PEM, DER or PKCS #12, passing over what it cannot decode. Never prompts. Throws
/// std::invalid_argument, naming `flag`, if the file cannot be read.
[[nodiscard]] KeyFile read_key_file(std::string_view flag, const std::filesystem::path& path,
                                    const std::string& password = {});

}  // namespace sitekeep::report
