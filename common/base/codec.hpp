#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/decompressors.hpp"
#include "common/base/file.hpp"

namespace sitekeep {

/// Removes a Content-Encoding from a stream of bytes, in bounded memory. A coding that is
/// unknown, or that the bytes plainly do not have, is left alone. The result depends only on the
/// header and the bytes, so a WARC record always decodes as it did at capture.
class ContentDecoder {
 public:
  /// `content_encoding` is the header's value, as "gzip, br"; it may be empty.
  ContentDecoder(std::string_view content_encoding, ByteSink sink);
  ~ContentDecoder();

  /// Both throw DecodeError.
  void write(std::string_view bytes);
  void finish();

  /// After finish(): the codings that were named but not removed.
  [[nodiscard]] std::vector<std::string> ignored() const;

 private:
  class Stage;
  std::vector<std::unique_ptr<Stage>> stages_;
  ByteSink input_;
};

[[nodiscard]] bool starts_as_gzip(std::string_view bytes);

}  // namespace sitekeep
