#pragma once

#include <string>
#include <string_view>

#include "report/changes/change.hpp"
#include "report/changes/ignore_rules.hpp"
#include "report/changes/outline.hpp"

/// Brings versions into the form in which they are compared: NFC text in which each line ends in
/// "\n", absolute addresses, and nothing that an ignore pattern matches.
namespace sitekeep::report {

[[nodiscard]] bool is_text_type(std::string_view media_type);

/// UTF-8, from the charset that the capture found, or else the one that the response declares.
[[nodiscard]] std::string decode_version(const Version& version, std::string_view content_type,
                                         std::string_view bytes);

/// Collapses white space, and drops empty lines.
[[nodiscard]] Outline readable_page(Outline outline, const std::string& url, const Version& version,
                                    const IgnorePatterns& ignored);

/// Drops white space only at the ends of lines and of the file. A style sheet's addresses go to
/// `images`, and stay in the text without their queries.
[[nodiscard]] Outline readable_text(std::string_view text, const std::string& url,
                                    const Version& version, const IgnorePatterns& ignored);

}  // namespace sitekeep::report
