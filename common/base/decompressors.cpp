#include "common/base/decompressors.hpp"

#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <array>
#include <new>

namespace sitekeep {
namespace {

using OutputBuffer = std::array<char, std::size_t{64} << 10U>;

class Inflater final : public Decompressor {
 public:
  explicit Inflater(int window_bits) {
    if (inflateInit2(&stream_, window_bits) != Z_OK) throw std::bad_alloc{};
  }
  ~Inflater() override { inflateEnd(&stream_); }
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;

  bool write(std::string_view& input, const ByteSink& sink) override {
    OutputBuffer buffer;
    do {
      const auto offered = std::min<std::size_t>(input.size(), 1U << 30U);
      stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(input.data()));
      stream_.avail_in = static_cast<uInt>(offered);
      stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
      stream_.avail_out = static_cast<uInt>(buffer.size());
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status != Z_OK && status != Z_STREAM_END && status != Z_BUF_ERROR) {
        throw DecodeError{stream_.msg != nullptr ? stream_.msg : "invalid data"};
      }
      input.remove_prefix(offered - stream_.avail_in);
      sink({buffer.data(), buffer.size() - stream_.avail_out});
      if (status == Z_STREAM_END) return true;
    } while (!input.empty() || stream_.avail_out == 0);
    return false;
  }

 private:
  z_stream stream_{};
};

class BrotliReader final : public Decompressor {
 public:
  bool write(std::string_view& input, const ByteSink& sink) override {
    OutputBuffer buffer;
    while (true) {
      const auto* in = reinterpret_cast<const std::uint8_t*>(input.data());
      auto* out = reinterpret_cast<std::uint8_t*>(buffer.data());
      std::size_t unread = input.size();
      std::size_t room = buffer.size();
      const auto result =
          BrotliDecoderDecompressStream(state_.get(), &unread, &in, &room, &out, nullptr);
      if (result == BROTLI_DECODER_RESULT_ERROR) throw DecodeError{"invalid data"};
      input.remove_prefix(input.size() - unread);
      sink({buffer.data(), buffer.size() - room});
      if (result != BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT) {
        return result == BROTLI_DECODER_RESULT_SUCCESS;
      }
    }
  }

 private:
  std::unique_ptr<BrotliDecoderState, decltype(&BrotliDecoderDestroyInstance)> state_{
      BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), &BrotliDecoderDestroyInstance};
};

class ZstdReader final : public Decompressor {
 public:
  explicit ZstdReader(std::string_view dictionary) {
    if (!state_) throw std::bad_alloc{};
    if (ZSTD_isError(
            ZSTD_DCtx_loadDictionary(state_.get(), dictionary.data(), dictionary.size())) != 0)
      throw DecodeError{"its dictionary is unusable"};
  }

  bool write(std::string_view& input, const ByteSink& sink) override {
    OutputBuffer buffer;
    while (true) {
      ZSTD_inBuffer in{input.data(), input.size(), 0};
      ZSTD_outBuffer out{buffer.data(), buffer.size(), 0};
      const auto result = ZSTD_decompressStream(state_.get(), &out, &in);
      if (ZSTD_getErrorCode(result) == ZSTD_error_frameParameter_windowTooLarge)
        throw DecodeError{
            "unpacking it needs more than 128 MB of memory; unpack it first with zstd -d "
            "--long=31"};
      if (ZSTD_isError(result) != 0) throw DecodeError{ZSTD_getErrorName(result)};
      input.remove_prefix(in.pos);
      sink({buffer.data(), out.pos});
      if (result == 0) return true;
      if (input.empty() && out.pos < out.size) return false;
    }
  }

 private:
  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state_{ZSTD_createDCtx(), &ZSTD_freeDCtx};
};

}  // namespace

std::unique_ptr<Decompressor> Decompressor::make(Compression compression) {
  switch (compression) {
    case Compression::gzip:
      return std::make_unique<Inflater>(16 + MAX_WBITS);
    case Compression::zlib:
      return std::make_unique<Inflater>(MAX_WBITS);
    case Compression::raw_deflate:
      return std::make_unique<Inflater>(-MAX_WBITS);
    case Compression::brotli:
      return std::make_unique<BrotliReader>();
    case Compression::zstd:
      break;
  }
  return make_zstd({});
}

std::unique_ptr<Decompressor> Decompressor::make_zstd(std::string_view dictionary) {
  return std::make_unique<ZstdReader>(dictionary);
}

}  // namespace sitekeep
