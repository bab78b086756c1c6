#include "storage/zip_entry.hpp"

#include <libdeflate.h>
#include <zlib.h>

#include <optional>

#include "storage/zip_handle.hpp"

namespace sitekeep::storage {
namespace {

/// Nothing if deflating would save less than a thirty-second, as with images and video.
std::optional<std::string> deflate_if_worthwhile(std::string_view bytes) {
  constexpr int kLevel = 2;
  thread_local const std::unique_ptr<libdeflate_compressor, void (*)(libdeflate_compressor*)>
      deflater{libdeflate_alloc_compressor(kLevel), libdeflate_free_compressor};
  if (!deflater) throw std::bad_alloc{};
  std::string packed(bytes.size() - bytes.size() / 32, '\0');
  packed.resize(libdeflate_deflate_compress(deflater.get(), bytes.data(), bytes.size(),
                                            packed.data(), packed.size()));
  if (packed.empty()) return std::nullopt;
  return packed;
}

class ZipEntryEncoder {
 public:
  ZipEntryEncoder(const ByteSink& out, ZipMethod method)
      : out_{out}, streaming_{method == ZipMethod::store} {}
  ~ZipEntryEncoder() { deflateEnd(&stream_); }
  ZipEntryEncoder(const ZipEntryEncoder&) = delete;
  ZipEntryEncoder& operator=(const ZipEntryEncoder&) = delete;

  void write(std::string_view piece) {
    while (!piece.empty()) {
      if (held_.size() == kWholeEntryBytes) stream_held(Z_NO_FLUSH);
      const auto part = piece.substr(0, kWholeEntryBytes - held_.size());
      facts_.size += part.size();
      facts_.crc = libdeflate_crc32(facts_.crc, part.data(), part.size());
      held_ += part;
      piece.remove_prefix(part.size());
    }
  }

  ZipEntryFacts finish() {
    if (streaming_) {
      stream_held(Z_FINISH);
    } else {
      const auto packed = deflate_if_worthwhile(held_);
      facts_.deflated = packed.has_value();
      emit(packed ? *packed : held_);
    }
    return facts_;
  }

 private:
  void stream_held(int flush) {
    if (!streaming_) {
      streaming_ = true;
      facts_.deflated = deflate_if_worthwhile(held_).has_value();
      if (facts_.deflated && deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8,
                                          Z_DEFAULT_STRATEGY) != Z_OK) {
        throw std::bad_alloc{};
      }
    }
    if (facts_.deflated) {
      deflate_held(flush);
    } else {
      emit(held_);
    }
    held_.clear();
  }

  void deflate_held(int flush) {
    std::string packed(std::size_t{1} << 20U, '\0');
    stream_.next_in = reinterpret_cast<Bytef*>(held_.data());
    stream_.avail_in = static_cast<uInt>(held_.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(packed.data());
      stream_.avail_out = static_cast<uInt>(packed.size());
      deflate(&stream_, flush);  // Cannot fail on a stream in order.
      emit({packed.data(), packed.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

  void emit(std::string_view packed) {
    facts_.packed_size += packed.size();
    if (!packed.empty()) out_(packed);
  }

  const ByteSink& out_;
  ZipEntryFacts facts_;
  std::string held_;
  bool streaming_;  ///< Whether the method is settled.
  z_stream stream_{};
};

}  // namespace

ZipEntryFacts encode_zip_entry(const ByteSource& source, const ByteSink& packed, ZipMethod method) {
  ZipEntryEncoder encoder{packed, method};
  source([&](std::string_view piece) { encoder.write(piece); });
  return encoder.finish();
}

}  // namespace sitekeep::storage
