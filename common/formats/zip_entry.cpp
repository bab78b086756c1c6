#include "common/formats/zip_entry.hpp"

#include <libdeflate.h>

#include <memory>
#include <optional>

#include "common/base/quick_deflater.hpp"
#include "common/formats/zip_format.hpp"

namespace sitekeep {
namespace {

/// Nothing if deflating would save less than a thirty-second, as with images and video.
std::optional<std::string> deflate_if_worthwhile(std::string_view bytes) {
  thread_local const auto deflater = std::make_unique<QuickDeflater>();
  std::string packed;
  deflater->begin(QuickDeflater::Wrapping::none);
  deflater->write(bytes, [&](std::string_view piece) { packed += piece; }, true);
  if (packed.size() >= bytes.size() - bytes.size() / 32) return std::nullopt;
  return packed;
}

class ZipEntryEncoder {
 public:
  ZipEntryEncoder(const ByteSink& out, ZipMethod method)
      : out_{out}, streaming_{method == ZipMethod::store} {}

  void write(std::string_view piece) {
    while (!piece.empty()) {
      if (held_.size() == kWholeEntryBytes) stream_held(false);
      const auto part = piece.substr(0, kWholeEntryBytes - held_.size());
      facts_.size += part.size();
      facts_.crc = libdeflate_crc32(facts_.crc, part.data(), part.size());
      held_ += part;
      piece.remove_prefix(part.size());
    }
  }

  ZipEntryFacts finish() {
    if (streaming_) {
      stream_held(true);
    } else {
      const auto packed = deflate_if_worthwhile(held_);
      facts_.deflated = packed.has_value();
      emit(packed ? *packed : held_);
    }
    return facts_;
  }

 private:
  void stream_held(bool last) {
    if (!streaming_) {
      streaming_ = true;
      facts_.deflated = deflate_if_worthwhile(held_).has_value();
      deflater_ = std::make_unique<QuickDeflater>();
      deflater_->begin(QuickDeflater::Wrapping::none);
    }
    if (facts_.deflated) {
      deflater_->write(held_, [this](std::string_view packed) { emit(packed); }, last);
    } else {
      emit(held_);
    }
    held_.clear();
  }

  void emit(std::string_view packed) {
    facts_.packed_size += packed.size();
    if (!packed.empty()) out_(packed);
  }

  const ByteSink& out_;
  ZipEntryFacts facts_;
  std::string held_;
  bool streaming_;  ///< Whether the method is settled.
  std::unique_ptr<QuickDeflater> deflater_;
};

}  // namespace

ZipEntryFacts encode_zip_entry(const ByteSource& source, const ByteSink& packed, ZipMethod method) {
  ZipEntryEncoder encoder{packed, method};
  source([&](std::string_view piece) { encoder.write(piece); });
  return encoder.finish();
}

}  // namespace sitekeep
