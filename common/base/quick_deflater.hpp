#pragma once

// Include this only from source files.

#include <isa-l/igzip_lib.h>

#include <array>
#include <cstdint>
#include <string_view>

#include "common/base/file.hpp"

namespace sitekeep {

/// Deflates one stream after another with ISA-L, which on web pages takes half the time of
/// libdeflate's first level, and a few percent more room. Too large for the stack. Not thread-safe.
class QuickDeflater {
 public:
  enum class Wrapping { none, gzip };

  void begin(Wrapping wrapping);
  /// `bytes` are fewer than 4 GiB. With `last`, the stream ends after them.
  void write(std::string_view bytes, const ByteSink& sink, bool last = false);

 private:
  isal_zstream stream_{};
  std::array<std::uint8_t, ISAL_DEF_LVL2_DEFAULT> tables_{};
  std::array<char, std::size_t{128} << 10U> buffer_{};
};

}  // namespace sitekeep
