#pragma once

#include <zip.h>

#include <memory>

namespace sitekeep::storage {

struct DiscardZip {
  void operator()(zip_t* zip) const noexcept { zip_discard(zip); }
};
/// For the ZIP reader and writer only. Destruction writes nothing.
using ZipHandle = std::unique_ptr<zip_t, DiscardZip>;

/// An entry up to this size is deflated or inflated whole, by libdeflate; a larger one is streamed
/// through zlib, which is slower.
inline constexpr std::size_t kWholeEntryBytes = std::size_t{4} << 20U;

}  // namespace sitekeep::storage
