#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/base/decompressors.hpp"

namespace sitekeep::ingest {

/// Gives the plain bytes of a WARC that is plain, gzipped, or compressed with Zstandard, by record
/// or as a whole. A Zstandard file may begin with its dictionary, in a skippable frame, as the
/// IIPC's "Zstandard Compression for WARC Files" has it. Memory use is bounded.
///
/// A dictionary may have up to 16 MiB.
class WarcUnpacker {
 public:
  static constexpr std::size_t kLargestDictionary = std::size_t{16} << 20U;

  /// Consumes `input` up to the end of a gzip member or a frame. Throws DecodeError, or BadInput
  /// for a dictionary past the limit.
  void write(std::string_view& input, const ByteSink& plain);

  /// Whether the file must not end here.
  [[nodiscard]] bool is_within_member() const { return is_within_member_; }
  /// "gzip" or "Zstandard", for messages.
  [[nodiscard]] std::string_view name() const { return form_ == Form::gzip ? "gzip" : "Zstandard"; }

 private:
  enum class Form { unknown, plain, gzip, zstd_start, zstd };

  void take_zstd_start(std::string_view& input, const ByteSink& plain);

  Form form_ = Form::unknown;
  std::string start_;  ///< Until it is known whether there is a dictionary, and that is whole.
  std::unique_ptr<Decompressor> member_;
  bool is_within_member_ = false;
};

[[nodiscard]] bool starts_as_zstd(std::string_view bytes);
/// An ARC file counts as one.
[[nodiscard]] bool starts_as_warc(std::string_view leading_bytes);

/// The first plain bytes of a file, as far as its leading bytes give them.
[[nodiscard]] std::string plain_start(std::string_view leading_bytes);

}  // namespace sitekeep::ingest
