#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/base/file.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::report {

/// Writes manifest.csv as Excel expects it: UTF-8 with a byte order mark, commas and CRLF.
void write_spreadsheet(const std::vector<storage::ManifestEntry>& entries, const ByteSink& sink);

/// Any bytes as one quoted cell that no spreadsheet takes for a formula, even one that splits lines
/// at semicolons: an apostrophe goes before what could start one.
[[nodiscard]] std::string spreadsheet_cell(std::string_view text);

}  // namespace sitekeep::report
