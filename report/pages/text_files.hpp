#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// The files data/index/text-N.js, which hold the text that index.html searches. The pages of a
/// site repeat most of their lines, so a file spells each line out only once, and later gives its
/// number. scripts/url_data.js reads them.
namespace sitekeep::report {

/// Each text with its entry's place: how far that is, in the manifest, from the file's start. So a
/// new address changes only the file that it falls into.
using PlacedTexts = std::vector<std::pair<std::size_t, std::string>>;

[[nodiscard]] std::string text_file_path(std::size_t number);
[[nodiscard]] std::string encode_text_file(const PlacedTexts& texts);
/// Throws std::invalid_argument.
[[nodiscard]] PlacedTexts decode_text_file(std::string_view file);

}  // namespace sitekeep::report
