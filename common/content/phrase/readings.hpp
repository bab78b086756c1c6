#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/content/document.hpp"
#include "common/content/phrase/phrase.hpp"

// The ways to get text out of a file, which searching and redacting must share.
namespace sitekeep::content {

/// Whether the bytes are text, whatever `type` says.
[[nodiscard]] bool reads_as_text(const web::MediaType& type, std::string_view bytes);

/// The charsets in which to read a text: the likeliest, and each other that gives the words.
[[nodiscard]] std::vector<std::string_view> charsets_to_read(const Phrase& phrase,
                                                             const web::MediaType& type,
                                                             std::string_view bytes);

/// Where a text holds a file in Base64, as a data: URL.
[[nodiscard]] std::vector<TextSpan> base64_files_in(std::string_view text);

/// The first of the readings of read_for_search() that hold the words most often.
[[nodiscard]] std::string_view fullest_reading(const Phrase& phrase,
                                               std::string_view searched_text);

}  // namespace sitekeep::content
