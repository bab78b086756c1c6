#include "common/base/codec.hpp"

#include <algorithm>
#include <optional>
#include <ranges>
#include <utility>

#include "common/base/text.hpp"

namespace sitekeep {
namespace {

constexpr std::size_t kLeadBytes = 512;
constexpr std::size_t kMaxCodings = 5;

bool starts_as_zstd(std::string_view bytes) {
  const bool skippable =
      bytes.size() >= 4 && (bytes[0] & 0xF0) == 0x50 && bytes.substr(1, 3) == "\x2A\x4D\x18";
  return skippable || bytes.starts_with("\x28\xB5\x2F\xFD");
}

bool starts_as_zlib(std::string_view bytes) {
  if (bytes.size() < 2) return false;
  const unsigned method = static_cast<unsigned char>(bytes[0]);
  return (method & 15U) == 8 && (method * 256 + static_cast<unsigned char>(bytes[1])) % 31 == 0;
}

/// Brotli and deflate have no signature: text that does not decode is taken as never encoded.
bool is_unencoded_text(Compression compression, std::string_view lead) {
  const auto binary = [](unsigned char c) { return c < 0x20 && (c < '\t' || c > '\r'); };
  if (std::ranges::any_of(lead, binary)) return false;
  if (lead.size() == kLeadBytes) return true;
  try {
    return !Decompressor::make(compression)->write(lead, [](std::string_view) {}) || !lead.empty();
  } catch (const DecodeError&) {
    return true;
  }
}

std::optional<Compression> actual_compression(std::string_view coding, std::string_view lead) {
  if ((coding == "gzip" || coding == "x-gzip") && starts_as_gzip(lead)) return Compression::gzip;
  if (coding == "zstd" && starts_as_zstd(lead)) return Compression::zstd;
  if (coding != "br" && coding != "deflate") return std::nullopt;
  const auto deflate = starts_as_zlib(lead) ? Compression::zlib : Compression::raw_deflate;
  const auto compression = coding == "br" ? Compression::brotli : deflate;
  if (is_unencoded_text(compression, lead)) return std::nullopt;
  return compression;
}

}  // namespace

/// Removes one coding. It holds bytes back until the next kLeadBytes show what follows.
class ContentDecoder::Stage {
 public:
  Stage(std::string coding, ByteSink sink) : coding_{std::move(coding)}, sink_{std::move(sink)} {}

  void write(std::string_view bytes) {
    while (!bytes.empty() && mode_ != Mode::dropping) {
      if (mode_ == Mode::passing) {
        sink_(bytes);
        return;
      }
      if (mode_ == Mode::decoding) {
        if (stream_->write(bytes, sink_)) mode_ = Mode::looking;
        continue;
      }
      const auto taken = bytes.substr(0, wanted() - lead_.size());
      lead_ += taken;
      bytes.remove_prefix(taken.size());
      if (lead_.size() == wanted()) decide();
    }
  }

  void finish() {
    while (mode_ == Mode::looking && !lead_.empty()) decide();
    if (mode_ == Mode::decoding) throw DecodeError{"the " + coding_ + " data ends too early"};
  }

  [[nodiscard]] bool ignored() const { return mode_ == Mode::passing; }
  [[nodiscard]] const std::string& coding() const { return coding_; }

 private:
  enum class Mode { looking, decoding, passing, dropping };

  /// After the first stream, a signature is enough.
  [[nodiscard]] std::size_t wanted() const { return stream_ ? 4 : kLeadBytes; }

  void decide() {
    const auto lead = std::exchange(lead_, {});
    const auto compression = actual_compression(coding_, lead);
    // Gzip members and zstd frames may follow each other. Browsers drop other trailing bytes.
    if (stream_ && compression != Compression::gzip && compression != Compression::zstd) {
      mode_ = Mode::dropping;
      return;
    }
    if (compression) stream_ = Decompressor::make(*compression);
    mode_ = compression ? Mode::decoding : Mode::passing;
    write(lead);
  }

  std::string coding_;
  ByteSink sink_;
  Mode mode_ = Mode::looking;
  std::string lead_;
  std::unique_ptr<Decompressor> stream_;
};

ContentDecoder::ContentDecoder(std::string_view content_encoding, ByteSink sink)
    : input_{std::move(sink)} {
  // The first coding named was applied first, so its stage lies next to the sink.
  for (const auto word : split(content_encoding, ',')) {
    auto coding = to_lower(trim(word));
    if (coding.empty() || coding == "identity") continue;
    if (stages_.size() == kMaxCodings) throw DecodeError{"it is compressed more than 5 times over"};
    auto* stage = stages_.emplace_back(std::make_unique<Stage>(std::move(coding), input_)).get();
    input_ = [stage](std::string_view bytes) { stage->write(bytes); };
  }
}

ContentDecoder::~ContentDecoder() = default;

void ContentDecoder::write(std::string_view bytes) { input_(bytes); }

void ContentDecoder::finish() {
  for (const auto& stage : std::views::reverse(stages_)) stage->finish();
}

std::vector<std::string> ContentDecoder::ignored() const {
  std::vector<std::string> codings;
  for (const auto& stage : stages_) {
    if (stage->ignored()) codings.push_back(stage->coding());
  }
  return codings;
}

bool starts_as_gzip(std::string_view bytes) { return bytes.starts_with("\x1F\x8B"); }

}  // namespace sitekeep
