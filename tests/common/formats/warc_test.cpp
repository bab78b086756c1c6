#include <catch2/catch.hpp>

#include "common/base/error.hpp"
#include "common/formats/warc_reader.hpp"
#include "common/formats/warc_writer.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::storage {
namespace {

std::string encoded_response(const std::string& body) {
  Spool payload;
  payload.append(body);
  Spool record;
  encode_record({.type = "response",
                 .id = new_record_id(),
                 .date = "2026-12-25T16:55:00Z",
                 .target = "http://a.test/",
                 .content_type = "application/http;msgtype=response",
                 .head = "HTTP/1.1 200 OK\r\nA: b\r\n\r\n",
                 .payload = &payload},
                record);
  return record.read(0, record.size());
}

std::string payload_of(const std::filesystem::path& path, const std::string& bytes) {
  test::write_bytes(path, bytes);
  std::string payload;
  read_record(File::open_to_read(path), 0, [&](std::string_view piece) { payload += piece; });
  return payload;
}

}  // namespace

TEST_CASE("a record reads back, also with gzip, on both sides of the spooling limit") {
  const test::TempDir dir;
  const auto body = "\r\n\r\n" + std::string(GENERATE(0U, Spool::kMemoryLimit), 'x');
  const auto record = encoded_response(body);
  CHECK((payload_of(dir / "warc", record) == body));
  const auto text = test::run_process({"gzip", "-d"}, {.input = record}).out;
  CHECK(text.starts_with("WARC/1.1\r\nWARC-Type: response\r\n"));
  CHECK(text.ends_with("Content-Length: " + std::to_string(body.size() + 25) +
                       "\r\n\r\nHTTP/1.1 200 OK\r\nA: b\r\n\r\n" + body + "\r\n\r\n"));
}

TEST_CASE("a record that is cut or flipped at any byte is damage") {
  const test::TempDir dir;
  const auto record = encoded_response("body");
  for (std::size_t at = 0; at < record.size(); ++at) {
    CHECK_THROWS_AS(payload_of(dir / "warc", record.substr(0, at)), DamageError);
    if (at >= 3 && at < 10) continue;  // gzip's flags, time and system are not part of the record.
    auto flipped = record;
    flipped[at] ^= 1;
    CHECK_THROWS_AS(payload_of(dir / "warc", flipped), DamageError);
  }
}

TEST_CASE("a payload that is not that of its digest is damage, though gzip finds no fault") {
  const test::TempDir dir;
  Spool payload;
  payload.append("12 euros");
  const auto record_that_claims = [&](std::string_view content) {
    Spool record;
    encode_record({.type = "resource",
                   .id = new_record_id(),
                   .content_type = "text/plain",
                   .fields = {{"WARC-Payload-Digest", "sha256:" + sha256_hex(content)}},
                   .payload = &payload},
                  record);
    return record.read(0, record.size());
  };
  CHECK(payload_of(dir / "warc", record_that_claims("12 euros")) == "12 euros");
  CHECK_THROWS_AS(payload_of(dir / "warc", record_that_claims("10 euros")), DamageError);
}

TEST_CASE("a WARC that was cut back and written on has the digest that sha256sum gives") {
  const test::TempDir dir;
  const auto first = encoded_response("first");
  test::write_bytes(dir / "warc", first + "half a record");
  WarcWriter writer{dir / "warc", first.size()};
  Spool second;
  second.append(encoded_response("second"));
  writer.append(second);
  CHECK(writer.digest() == test::run_process({"sha256sum", dir / "warc"}).out.substr(0, 64));
}

}  // namespace sitekeep::storage
