#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/file.hpp"

namespace sitekeep::storage {

/// The field by which a filler record is known.
inline constexpr std::string_view kErasedField = "Sitekeep-Erased";

/// Where a record lies in a WARC.
struct Extent {
  std::uint64_t offset = 0;
  std::uint64_t length = 0;
  auto operator<=>(const Extent&) const = default;
};

/// Overwrites each extent with an empty record of the same length, and does not sync. The same
/// extents always give the same bytes. Throws StorageError.
void fill_extents(const std::filesystem::path& warc, const std::vector<Extent>& extents);

/// The SHA-256 that the file will have then. The extents must be sorted.
[[nodiscard]] std::string digest_once_filled(const std::filesystem::path& warc,
                                             const std::vector<Extent>& extents);

}  // namespace sitekeep::storage
