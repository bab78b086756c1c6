#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/content/phrase/file_search.hpp"
#include "common/content/secret_search.hpp"

// Secrets in a whole file. Any thread may call.
namespace sitekeep::content {

/// A larger file is searched piece by piece as plain bytes, and gets no redacted copy.
inline constexpr std::size_t kLargestRedacted = 64'000'000;

/// Searches text, the plain strings of binary data, a document's text and properties, and the files
/// in containers and data: URLs. It cannot see what a picture shows.
[[nodiscard]] bool file_holds_secret(const SecretSearch& secrets, std::string_view bytes);

/// A copy in which file_holds_secret() finds nothing. A text in UTF-16 becomes UTF-8 with a byte
/// order mark. Nothing if the file is neither text nor a document with text.
[[nodiscard]] std::optional<RedactedFile> without_secrets(const SecretSearch& secrets,
                                                          std::string_view media_type,
                                                          std::string_view bytes);

/// Where each different spelling of a secret first stands in the file's text. With the same bytes,
/// secrets_at() gives them back, so that a secret can be known again without being stored.
[[nodiscard]] std::vector<TextSpan> places_of_secrets(const SecretSearch& secrets,
                                                      std::string_view media_type,
                                                      std::string_view bytes);
[[nodiscard]] std::vector<std::string> secrets_at(const std::vector<TextSpan>& places,
                                                  std::string_view media_type,
                                                  std::string_view bytes);

}  // namespace sitekeep::content
