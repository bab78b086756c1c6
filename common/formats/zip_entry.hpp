#pragma once

#include <cstdint>
#include <functional>

#include "common/base/file.hpp"

namespace sitekeep {

/// Sends a file's bytes to the sink that it is given, in pieces of any size.
using ByteSource = std::function<void(const ByteSink&)>;

/// What a ZIP's headers say of an entry.
struct ZipEntryFacts {
  std::uint64_t size = 0;
  std::uint64_t packed_size = 0;
  std::uint32_t crc = 0;
  bool deflated = false;
};

enum class ZipMethod {
  smaller,  ///< Deflated, or as it is if its first megabytes hardly shrink.
  store,
};

/// Sends `source` to `packed` as a ZIP entry's data.
/// Memory use is bounded. Any thread may call.
[[nodiscard]] ZipEntryFacts encode_zip_entry(const ByteSource& source, const ByteSink& packed,
                                             ZipMethod method = ZipMethod::smaller);

}  // namespace sitekeep
