#include "common/formats/warc_writer.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <memory>
#include <utility>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/quick_deflater.hpp"

namespace sitekeep {
namespace {

constexpr std::string_view kRecordEnd = "\r\n\r\n";

/// An unchanged night's records are all below this size, and they are what an archive grows by.
constexpr std::size_t kSmallRecordBytes = 2048;

std::string gzip_tightly(std::string_view bytes) {
  using Compressor = std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)>;
  thread_local const Compressor tight{libdeflate_alloc_compressor(1), &libdeflate_free_compressor};
  std::string packed(libdeflate_gzip_compress_bound(tight.get(), bytes.size()), '\0');
  packed.resize(libdeflate_gzip_compress(tight.get(), bytes.data(), bytes.size(), packed.data(),
                                         packed.size()));
  return packed;
}

std::string record_head(const RecordDraft& draft, const Spool& payload) {
  HeaderFields warc{
      "WARC/1.1",
      {{"WARC-Type", draft.type}, {"WARC-Record-ID", draft.id}, {"WARC-Date", draft.date}}};
  if (!draft.target.empty()) warc.fields.push_back({"WARC-Target-URI", draft.target});
  warc.fields.insert(warc.fields.end(), draft.fields.begin(), draft.fields.end());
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
  if (start.size() + payload.size() < kSmallRecordBytes) {
    out.append(gzip_tightly(start.append(payload.read(0, payload.size())).append(kRecordEnd)));
    return;
  }
  thread_local const auto gzip = std::make_unique<QuickDeflater>();
  const ByteSink sink = [&](std::string_view packed) { out.append(packed); };
  gzip->begin(QuickDeflater::Wrapping::gzip);
  gzip->write(start, sink);
  payload.read_all([&](std::string_view piece) { gzip->write(piece, sink); });
  gzip->write(kRecordEnd, sink, true);
}

WarcWriter::WarcWriter(const std::filesystem::path& path, std::uint64_t keep)
    : file_{File::open_to_append(path)}, size_{keep} {
  file_.truncate(keep);
  file_.read_all([&](std::string_view piece) { hasher_.update(piece); });
}

std::uint64_t WarcWriter::append(const Spool& records) {
  guarded([&] {
    records.read_all([&](std::string_view piece) {
      file_.write(piece);
      hasher_.update(piece);
    });
  });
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

}  // namespace sitekeep
