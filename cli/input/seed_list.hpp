#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sitekeep::cli {

/// The addresses in a list with one on each line, or in one column of a table with a header row.
/// Blank lines, comments and titles above the list are passed over. Throws std::invalid_argument,
/// naming the line, also if there is no address.
///
/// The file has at most 64 MB. A table is separated by commas, semicolons, tabs or bars. Its column
/// is the one headed `url`, or else the only one that holds an address, and rows with that cell
/// empty are passed over. A list whose every address holds a comma needs the header `url`.
[[nodiscard]] std::vector<std::string> read_seed_list(const std::filesystem::path& path);

}  // namespace sitekeep::cli
