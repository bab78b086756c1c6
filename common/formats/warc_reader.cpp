#include "common/formats/warc_reader.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <optional>

#include "common/base/codec.hpp"
#include "common/base/decompressors.hpp"
#include "common/base/digest.hpp"
#include "common/base/error.hpp"

namespace sitekeep {
namespace {

constexpr std::size_t kMaxHeadBytes = std::size_t{4} << 20U;
constexpr std::string_view kBlockDigest = "WARC-Block-Digest";
constexpr std::string_view kPayloadDigest = "WARC-Payload-Digest";

/// Takes a record's decompressed bytes piece by piece. Throws DecodeError.
class RecordParser {
 public:
  /// `record` gets its heads before the first byte of the payload goes out.
  RecordParser(WarcRecord& record, const ByteSink& payload,
               BlockDigest digest = BlockDigest::or_payload_digest)
      : record_{record}, payload_{payload}, digest_{digest} {}

  void write(std::string_view bytes) {
    if (part_ == Part::warc_head && collect_head(bytes)) begin_block();
    if (part_ == Part::warc_head) return;
    auto block = bytes.substr(0, std::min<std::uint64_t>(bytes.size(), block_left_));
    block_left_ -= block.size();
    tail_ += bytes.substr(block.size());
    if (tail_.size() > 4) throw DecodeError{"it is longer than it declares"};
    if (block_digest_) block_digest_->update(block);
    if (part_ == Part::http_head && collect_head(block)) {
      record_.http = HeaderFields::parse(head_);
      part_ = Part::payload;
    }
    if (payload_digest_) payload_digest_->update(block);
    if (payload_ && !block.empty()) payload_(block);
  }

  void finish() {
    if (tail_ != "\r\n\r\n") throw DecodeError{"it is shorter than it declares"};
    check(block_digest_, kBlockDigest);
    check(payload_digest_, kPayloadDigest);
  }

 private:
  enum class Part { warc_head, http_head, payload };

  void check(std::optional<Hasher>& hasher, std::string_view field) const {
    if (hasher && record_.warc.first(field) != "sha256:" + hasher->hex())
      throw DecodeError{"its bytes do not match its digest"};
  }

  /// Moves bytes to head_, up to the empty line. Returns whether that was reached.
  bool collect_head(std::string_view& bytes) {
    while (!bytes.empty()) {
      const auto line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
      head_ += line;
      bytes.remove_prefix(line.size());
      if (head_.ends_with("\n\r\n") || head_.ends_with("\n\n")) return true;
      if (head_.size() > kMaxHeadBytes) throw DecodeError{"its headers have no end"};
    }
    return false;
  }

  void begin_block() {
    record_.warc = HeaderFields::parse(head_);
    head_.clear();
    const auto length = record_.warc.first("Content-Length");
    if (!record_.warc.start_line.starts_with("WARC/") ||
        std::from_chars(length.data(), length.data() + length.size(), block_left_).ec !=
            std::errc{}) {
      throw DecodeError{"it is not a WARC record"};
    }
    const bool http = record_.warc.first("WARC-Type") != "resource" &&
                      record_.warc.first("Content-Type").starts_with("application/http");
    part_ = http ? Part::http_head : Part::payload;
    if (digest_ == BlockDigest::passed_over) return;
    if (!record_.warc.first(kBlockDigest).empty()) {
      block_digest_.emplace();
    } else if (digest_ == BlockDigest::or_payload_digest &&
               !record_.warc.first(kPayloadDigest).empty() &&
               record_.warc.first("WARC-Type") != "revisit") {
      payload_digest_.emplace();
    }
  }

  WarcRecord& record_;
  const ByteSink& payload_;
  BlockDigest digest_;
  Part part_ = Part::warc_head;
  std::string head_;
  std::uint64_t block_left_ = 0;
  std::optional<Hasher> block_digest_;
  std::optional<Hasher> payload_digest_;
  std::string tail_;
};

/// Inflates a gzip member in one piece, which libdeflate does three times as fast as zlib streams.
class WholeMemberReader {
 public:
  /// Returns the member's end. Nothing, with nothing sent, if it is large or damaged.
  std::optional<std::uint64_t> read(const File& warc, std::uint64_t offset, const ByteSink& sink) {
    if (!inflater_) throw std::bad_alloc{};
    // Nothing says how long the member is, and most are short.
    for (const auto wanted : {packed_.size() / 64, packed_.size() / 8, packed_.size()}) {
      const auto got = warc.read_at(offset, packed_.data(), wanted);
      std::size_t used = 0;
      std::size_t size = 0;
      const auto result = libdeflate_gzip_decompress_ex(inflater_.get(), packed_.data(), got,
                                                        bytes_.data(), bytes_.size(), &used, &size);
      if (result == LIBDEFLATE_SUCCESS) {
        sink({bytes_.data(), size});
        return offset + used;
      }
      if (result != LIBDEFLATE_BAD_DATA || got < wanted) break;
    }
    return std::nullopt;
  }

 private:
  std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater_{
      libdeflate_alloc_decompressor(), &libdeflate_free_decompressor};
  std::array<char, std::size_t{2} << 20U> packed_;
  std::array<char, std::size_t{4} << 20U> bytes_;
};

/// Each of these two returns the end of the gzip member that starts at `offset`.
std::uint64_t stream_member(const File& warc, std::uint64_t offset, const ByteSink& sink) {
  const auto member = Decompressor::make(Compression::gzip);
  std::string buffer(std::size_t{256} << 10U, '\0');
  for (bool ended = false; !ended;) {
    std::string_view input{buffer.data(), warc.read_at(offset, buffer.data(), buffer.size())};
    if (input.empty()) throw DecodeError{"the file ends within it"};
    offset += input.size();
    ended = member->write(input, sink);
    offset -= input.size();
  }
  return offset;
}

std::uint64_t read_member(const File& warc, std::uint64_t offset, const ByteSink& sink) {
  // It is taken out while in use, since `sink` may read another record.
  thread_local std::unique_ptr<WholeMemberReader> idle;
  auto reader = idle ? std::move(idle) : std::make_unique_for_overwrite<WholeMemberReader>();
  const auto end = reader->read(warc, offset, sink);
  idle = std::move(reader);
  return end ? *end : stream_member(warc, offset, sink);
}

void read_into(WarcRecord& record, const File& warc, std::uint64_t offset, BlockDigest digest,
               const ByteSink& payload) {
  RecordParser parser{record, payload, digest};
  try {
    record.end = read_member(warc, offset, [&](std::string_view piece) { parser.write(piece); });
    parser.finish();
  } catch (const DecodeError& error) {
    throw DamageError{warc.path(),
                      fmt::format("the record at byte {} is damaged: {}", offset, error.what())};
  }
}

}  // namespace

WarcRecord read_record(const File& warc, std::uint64_t offset, const ByteSink& payload) {
  WarcRecord record;
  read_into(record, warc, offset, BlockDigest::or_payload_digest, payload);
  return record;
}

void read_records(const std::function<void(const ByteSink&)>& source,
                  const std::function<void(const WarcRecord&, std::string_view)>& payload,
                  const std::function<void(const WarcRecord&, std::uint64_t)>& done) {
  WarcRecord record;
  std::uint64_t offset = 0;
  const ByteSink deliver = [&](std::string_view piece) { payload(record, piece); };
  std::optional<RecordParser> parser;
  std::unique_ptr<Decompressor> member;
  const auto take = [&](std::string_view input) {
    while (!input.empty()) {
      if (!parser) {
        record = {.end = offset};
        parser.emplace(record, deliver);
        member = Decompressor::make(Compression::gzip);
      }
      record.end += input.size();
      const bool ended =
          member->write(input, [&](std::string_view piece) { parser->write(piece); });
      record.end -= input.size();
      if (!ended) continue;
      parser->finish();
      parser.reset();
      done(record, offset);
      offset = record.end;
    }
  };
  try {
    source(take);
    if (parser) throw DecodeError{"the file ends within it"};
  } catch (const DecodeError& error) {
    throw DecodeError{fmt::format("has a damaged record at byte {}: {}", offset, error.what())};
  }
}

WarcRecord read_content(const File& warc, std::uint64_t offset, const std::string& sha256,
                        const ByteSink& sink, BlockDigest digest) {
  WarcRecord record;
  Hasher hasher;
  const ByteSink deliver = [&](std::string_view piece) {
    hasher.update(piece);
    if (sink) sink(piece);
  };
  std::optional<ContentDecoder> decoder;
  read_into(record, warc, offset, digest, [&](std::string_view piece) {
    if (!decoder) decoder.emplace(record.http.joined("Content-Encoding"), deliver);
    decoder->write(piece);
  });
  try {
    if (decoder) decoder->finish();
    if (hasher.hex() != sha256) throw DecodeError{"its SHA-256 is not the recorded one"};
  } catch (const DecodeError& error) {
    throw DamageError{warc.path(), fmt::format("the record at byte {} does not hold the bytes "
                                               "that were captured: {}",
                                               offset, error.what())};
  }
  return record;
}

}  // namespace sitekeep
