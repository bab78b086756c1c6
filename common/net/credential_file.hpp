#pragma once

#include <filesystem>
#include <string>

namespace sitekeep::net {

/// The bytes of a cookie, certificate or key file that the user named, decoded if it has a byte
/// order mark. Throws std::invalid_argument, with a sentence, if it is no readable file or is
/// larger than 16 MB.
[[nodiscard]] std::string read_credential_file(const std::filesystem::path& path);

}  // namespace sitekeep::net
