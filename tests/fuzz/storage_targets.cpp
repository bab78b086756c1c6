#include <zlib.h>

#include "common/base/codec.hpp"
#include "common/base/decompressors.hpp"
#include "common/base/error.hpp"
#include "common/base/file.hpp"
#include "common/base/text.hpp"
#include "common/base/timestamp.hpp"
#include "common/formats/audit.hpp"
#include "common/formats/bag_check.hpp"
#include "common/formats/header_fields.hpp"
#include "common/formats/warc_reader.hpp"
#include "common/formats/warc_writer.hpp"
#include "common/web/url/url.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/names.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/files.hpp"

namespace sitekeep::fuzz {
namespace {

/// A file that holds `bytes` until the next call.
std::filesystem::path scratch_file(std::string_view bytes) {
  static const test::TempDir kFolder;
  std::filesystem::remove(kFolder / "input");
  test::write_bytes(kFolder / "input", bytes);
  return kFolder / "input";
}

std::string gzip_member(std::string input) {
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, 16 + 9, 1, Z_DEFAULT_STRATEGY);
  std::string out(deflateBound(&stream, input.size()) + 64, '\0');
  stream.next_in = reinterpret_cast<Bytef*>(input.data());
  stream.avail_in = static_cast<uInt>(input.size());
  stream.next_out = reinterpret_cast<Bytef*>(out.data());
  stream.avail_out = static_cast<uInt>(out.size());
  deflate(&stream, Z_FINISH);
  out.resize(stream.total_out);
  deflateEnd(&stream);
  return out;
}

/// Nothing if the bytes are refused, or decode to more than is worth comparing.
std::optional<std::string> decode_in_pieces(std::string_view coding, std::string_view bytes,
                                            std::size_t piece) {
  std::string out;
  try {
    ContentDecoder decoder{coding, [&out](std::string_view decoded) {
                             out += decoded;
                             if (out.size() > 1'000'000) throw std::length_error{""};
                           }};
    for (std::size_t at = 0; at < bytes.size(); at += piece) decoder.write(bytes.substr(at, piece));
    decoder.finish();
  } catch (const DecodeError&) {
    return std::nullopt;
  } catch (const std::length_error&) {
    return std::nullopt;
  }
  return out;
}

void check_content_coding(std::string_view input) {
  const std::string_view coding = input.substr(0, input.find('\n'));
  const std::string_view bytes = input.substr(std::min(coding.size() + 1, input.size()));
  expect(decode_in_pieces(coding, bytes, 3) == decode_in_pieces(coding, bytes, bytes.size()),
         "decoding does not depend on how the bytes arrive");
}

void check_header_fields(std::string_view input) {
  const auto head = HeaderFields::parse(input);
  expect(head.status() >= 0 && head.status() < 1000, "a status has three digits");
  const std::string written = head.serialize();
  expect(HeaderFields::parse(written).fields.size() <= head.fields.size(),
         "no value turns into a field");
}

template <auto parse>
void check_json_line(std::string_view input) {
  std::string written;
  try {
    written = storage::to_json_line(parse(input));
  } catch (const std::invalid_argument&) {
    return;
  }
  expect(storage::to_json_line(parse(written)) == written, "a line reads back as it was written");
}

void check_capture_info(std::string_view input) {
  std::string written;
  try {
    written = storage::to_json(storage::parse_capture_info(input, "capture.json"));
  } catch (const StorageError&) {
    return;
  }
  expect(storage::to_json(storage::parse_capture_info(written, "capture.json")) == written,
         "capture.json reads back as it was written");
}

/// The input is also read as the content of a gzip member, to get past that checksum.
void check_warc(std::string_view input) {
  for (const std::string& bytes : {std::string{input}, gzip_member(std::string{input})}) {
    try {
      const auto record = read_record(File::open_to_read(scratch_file(bytes)), 0);
      expect(record.end <= bytes.size(), "a record ends within its file");
    } catch (const DamageError&) {
      continue;
    }
  }
}

std::string sample_record() {
  Spool encoded;
  encode_record({.type = "response",
                 .id = "<urn:uuid:1>",
                 .date = "2020-01-02T03:04:05Z",
                 .target = "http://a.test/",
                 .content_type = "application/http; msgtype=response",
                 .head = "HTTP/1.1 200 OK\r\nA: b\r\n\r\n"},
                encoded);
  return std::string{*encoded.in_memory()};
}

/// A bag whose two manifests are both the input.
class BagInMemory final : public ListedFileSet {
 public:
  explicit BagInMemory(std::string_view text) : text_{text} {
    for (const char* name : {"manifest-sha256.txt", "tagmanifest-sha256.txt", "data/a"}) {
      members_.push_back({name, text.size()});
    }
  }
  void read(std::size_t, const ByteSink& sink) const override { sink(text_); }

 private:
  std::string_view text_;
};

void check_bag(std::string_view input) {
  const BagInMemory files{input};
  Audit audit{files, ""};
  static_cast<void>(audit_bag(audit));
  expect(!audit.finish({}).empty(), "a bag with wrong manifests never passes");
}

void check_names(std::string_view input) {
  const std::string name = storage::safe_name(input, 40);
  expect(stays_inside(name) && name.size() <= 40 && valid_utf8(name) == name &&
             name.find_first_of("/\\:*?\"<>|") == std::string::npos,
         "a safe name is one short, portable name");
  expect(printable(input).find_first_of("\x1B\r\n") == std::string::npos,
         "printable text has no controls");
  if (const auto time = parse_time(input)) {
    expect(format_time(*time) == input, "a time has one spelling");
  }
  const auto url = web::Url::parse(input);
  if (!url) return;
  const std::string path = storage::stored_path(url->canonical().href(), "image/png");
  expect(path.size() <= storage::kMaxPathBytes && stays_inside(path) &&
             storage::is_fingerprinted(path) && valid_utf8(path) == path,
         "a stored path is short, inside the archive and fingerprinted");
  expect(stays_inside(storage::site_name(url->href())), "a site name is a safe folder");
}

}  // namespace

std::vector<Target> storage_targets() {
  using namespace std::string_literals;
  const std::string digest(64, 'a');
  const storage::RecordLocation location{"20200102T030405Z/00000.warc.gz", 1};
  const storage::ManifestEntry entry{.url = "http://a.test/",
                                     .state = storage::State::stored,
                                     .status = 200,
                                     .path = "pages/a.html",
                                     .sha256 = digest,
                                     .warnings = {"w"},
                                     .record = location};
  const storage::LegacyEntry legacy{
      .path = "pages/a", .sha256 = digest, .report_path = "legacy/a", .record = location};
  const storage::CaptureInfo info{.id = "20200102T030405Z",
                                  .seeds = {"http://a.test/"},
                                  .sequence = 1,
                                  .hosts = {{"http://a.test", {{"::1"}}}},
                                  .files = {{"manifest.jsonl", digest}}};
  const std::string record = sample_record();
  return {
      {"content_coding",
       check_content_coding,
       {"gzip\n" + gzip_member("text text"), "x-gzip, gzip\n" + gzip_member(gzip_member("a")),
        "deflate\n\x78\x9C\x4B\x04\0\0\x62\0\x62"s, "br\n\x0B\0\x80\x61\x03"s,
        "zstd\n\x28\xB5\x2F\xFD\x20\x01\x09\0\0\x61"s}},
      {"header_fields", check_header_fields, {"HTTP/1.1 200 OK\r\nA: b\r\n c\nD:\r\n\r\n"}},
      {"manifest", check_json_line<storage::parse_manifest_line>, {storage::to_json_line(entry)}},
      {"legacy_line", check_json_line<storage::parse_legacy_line>, {storage::to_json_line(legacy)}},
      {"capture_info", check_capture_info, {storage::to_json(info)}},
      {"warc", check_warc, {record, decode_in_pieces("gzip", record, record.size()).value()}},
      {"bag", check_bag, {digest + "  data/a\r\n" + digest + " *./data/%0A\n"}},
      {"names",
       check_names,
       {"http://a.test:81/Aux%20/nul.%2F/한글😀e%CC%81.tar.gz?q", "2020-01-02T03:04:05Z"}},
  };
}

}  // namespace sitekeep::fuzz
