#include "storage/warc_writer.hpp"

#include <fmt/format.h>
#include <libdeflate.h>
#include <zlib.h>

#include <memory>
#include <utility>

#include "storage/digest.hpp"
#include "storage/error.hpp"

namespace sitekeep::storage {
namespace {

constexpr std::string_view kRecordEnd = "\r\n\r\n";

std::string gzip_whole(std::string_view bytes) {
  using Compressor = std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>;
  thread_local const Compressor quick{libdeflate_alloc_compressor(1), &libdeflate_free_compressor};
  thread_local const Compressor tight{libdeflate_alloc_compressor(6), &libdeflate_free_compressor};
  // An unchanged night's records are all small, and they are what an archive grows by.
  const auto& compressor = bytes.size() < 2048 ? tight : quick;
  std::string packed(libdeflate_gzip_compress_bound(compressor.get(), bytes.size()), '\0');
  packed.resize(libdeflate_gzip_compress(compressor.get(), bytes.data(), bytes.size(),
                                         packed.data(), packed.size()));
  return packed;
}

class GzipStream {
 public:
  GzipStream(int level, Spool& out) : out_{out} {
    if (deflateInit2(&stream_, level, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc{};
    }
  }
  ~GzipStream() { deflateEnd(&stream_); }
  GzipStream(const GzipStream&) = delete;
  GzipStream& operator=(const GzipStream&) = delete;

  void write(std::string_view bytes, int flush = Z_NO_FLUSH) {
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
    stream_.avail_in = static_cast<uInt>(bytes.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(buffer_.data());
      stream_.avail_out = static_cast<uInt>(buffer_.size());
      deflate(&stream_, flush);
      out_.append({buffer_.data(), buffer_.size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

 private:
  Spool& out_;
  z_stream stream_{};
  std::string buffer_ = std::string(std::size_t{256} << 10U, '\0');
};

/// zlib is slow on what it cannot shrink, such as a video: a sample from the middle decides.
int stream_level(const Spool& payload) {
  const auto sample = payload.read(payload.size() / 2, std::size_t{256} << 10U);
  return gzip_whole(sample).size() > sample.size() * 9 / 10 ? Z_NO_COMPRESSION : Z_BEST_SPEED;
}

std::string record_head(const RecordDraft& draft, const Spool& payload) {
  Hasher block;
  block.update(draft.head);
  payload.read_all([&](std::string_view piece) { block.update(piece); });

  HeaderFields warc{
      "WARC/1.1",
      {{"WARC-Type", draft.type}, {"WARC-Record-ID", draft.id}, {"WARC-Date", draft.date}}};
  if (!draft.target.empty()) warc.fields.push_back({"WARC-Target-URI", draft.target});
  warc.fields.insert(warc.fields.end(), draft.fields.begin(), draft.fields.end());
  warc.fields.push_back({"WARC-Block-Digest", "sha256:" + block.hex()});
  warc.fields.push_back({"Content-Type", draft.content_type});
  warc.fields.push_back({"Content-Length", std::to_string(draft.head.size() + payload.size())});
  for (auto& field : warc.fields) {
    for (char& c : field.value) c = c == '\r' || c == '\n' ? ' ' : c;
  }
  return warc.serialize();
}

}  // namespace

std::string new_record_id() {
  auto bytes = random_bytes(16);
  bytes[6] = static_cast<char>((bytes[6] & 0x0F) | 0x40);
  bytes[8] = static_cast<char>((bytes[8] & 0x3F) | 0x80);
  const auto hex = to_hex(bytes);
  return fmt::format("<urn:uuid:{}-{}-{}-{}-{}>", hex.substr(0, 8), hex.substr(8, 4),
                     hex.substr(12, 4), hex.substr(16, 4), hex.substr(20));
}

void encode_record(const RecordDraft& draft, Spool& out) {
  const Spool nothing;
  const auto& payload = draft.payload != nullptr ? *draft.payload : nothing;
  auto start = record_head(draft, payload) + draft.head;
  if (const auto bytes = payload.in_memory()) {
    start.reserve(start.size() + bytes->size() + kRecordEnd.size());
    out.append(gzip_whole(start.append(*bytes).append(kRecordEnd)));
    return;
  }
  GzipStream stream{stream_level(payload), out};
  stream.write(start);
  payload.read_all([&](std::string_view piece) { stream.write(piece); });
  stream.write(kRecordEnd, Z_FINISH);
}

WarcWriter::WarcWriter(const std::filesystem::path& path, std::uint64_t keep)
    : file_{File::open_to_append(path)}, size_{keep} {
  file_.truncate(keep);
}

std::uint64_t WarcWriter::append(const Spool& records) {
  guarded([&] { records.read_all([&](std::string_view piece) { file_.write(piece); }); });
  return std::exchange(size_, size_ + records.size());
}

void WarcWriter::sync() {
  guarded([&] { file_.sync(); });
}

void WarcWriter::guarded(const std::function<void()>& action) {
  if (std::exchange(failed_, true)) throw StorageError{file_.path(), "an earlier write failed"};
  action();
  failed_ = false;
}

}  // namespace sitekeep::storage
