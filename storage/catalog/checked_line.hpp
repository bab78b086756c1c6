#pragma once

#include <libdeflate.h>

#include <string>
#include <string_view>

#include "storage/catalog/database.hpp"

namespace sitekeep::storage {

// SQLite does not notice a flipped bit in a value, so each manifest line in the catalog is followed
// by a tab and its CRC-32.

[[nodiscard]] inline std::string checksum_of(std::string_view line) {
  return line.empty() ? "" : '\t' + std::to_string(libdeflate_crc32(0, line.data(), line.size()));
}

[[nodiscard]] inline std::string with_checksum(std::string line) {
  line += checksum_of(line);
  return line;
}

/// The line alone. Throws DamageError.
[[nodiscard]] inline std::string_view checked_line(std::string_view kept) {
  const auto line = kept.substr(0, kept.find('\t'));
  if (kept.substr(line.size()) != checksum_of(line)) throw_damaged_catalog();
  return line;
}

}  // namespace sitekeep::storage
