#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "common/base/file.hpp"
#include "common/formats/file_set.hpp"

namespace sitekeep {

/// Where an entry's data lies in a ZIP, and how it is packed.
struct ZipPlace {
  std::uint64_t offset = 0;  ///< Zero if the entry's own header is missing.
  std::uint64_t packed_size = 0;
  std::uint64_t size = 0;
  std::uint64_t listed_at = 0;  ///< Of its header in the directory.
  std::uint32_t crc = 0;
  std::uint16_t method = 0;
  bool encrypted = false;
};

struct ZipDirectory {
  std::vector<ZipPlace> places;  ///< One for each member.
  /// Whether each entry's own header says what the directory says, and all lies where it should.
  bool consistent = true;
};

/// Reads the directory of a ZIP that anyone may have made, and each entry's own header. Throws
/// DamageError if there is no whole directory, or StorageError.
[[nodiscard]] ZipDirectory read_zip_directory(const File& zip);

/// Visits the members at these places, by their numbers among them. Throws as the above does.
void each_zip_member(const File& zip, std::span<const ZipPlace> places,
                     const FileSet::Visit& visit);

/// Streams an entry, which is unproven until the call returns. Throws BadMember.
void read_zip_entry(const File& zip, const ZipPlace& place, const ByteSink& sink);

}  // namespace sitekeep
