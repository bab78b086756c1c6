#include "tests/end_to_end/import/import_site.hpp"

namespace sitekeep::test {
namespace {

constexpr const char* kPackedAt = "2020-01-01T12:00:00Z";

std::string numbered_url(std::size_t number) { return fmt::format("http://a.test/{}", number); }

std::string chunked_record(std::size_t number, const std::string& body) {
  return foreign_record(
      "response", numbered_url(number), kPackedAt,
      "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nTransfer-Encoding: chunked\r\n\r\n" + body);
}

std::string chunked_records(const std::vector<std::string>& bodies) {
  std::string warc;
  for (std::size_t i = 0; i < bodies.size(); ++i) warc += chunked_record(i, bodies[i]);
  return warc;
}

TEST_CASE_METHOD(Importing,
                 "a body without chunks keeps its bytes, though it begins with a number") {
  const std::vector<std::string> bodies{"0 faults found\n",
                                        "42\n",
                                        "2024;10\n2025;12\n",
                                        "0 faults found\r\n",
                                        "42\r\n",
                                        "2024;10\r\n2025;12\r\n",
                                        "0\n",
                                        "0\r\n",
                                        "0",
                                        "1\n2\n0\n",
                                        "1\r\n2\r\n3\r\n",
                                        "0;0\n1;1\n",
                                        "a\nb\nc\n",
                                        "face\n\nthe facts\n",
                                        "0\n\nnothing\n",
                                        "ffffffffffffffffffff\r\n"};
  take_bytes(chunked_records(bodies));
  for (std::size_t i = 0; i < bodies.size(); ++i) CHECK(file(numbered_url(i)) == bodies[i]);
  CHECK(holds(entry(numbered_url(4)).at("warnings").dump(), "may be a chunk size"));
}

TEST_CASE_METHOD(Importing, "chunks are removed, also from untidy framing") {
  const std::vector<std::string> bodies{"2\r\n42\r\n0\r\n\r\n",
                                        "002 ;a=b\r\n42\r\n0\r\nX-Sum: 1\r\n\r\n",
                                        "1\r\n4\r\n1\r\n2\r\n0\r\n\r\n"};
  take_bytes(chunked_records(bodies) + chunked_record(7, "0\r\n\r\n") +
             chunked_record(8, "5\nhello\n0\n\n") + chunked_record(9, "5\r\nhello\r\n0\r\n"));
  for (std::size_t i = 0; i < bodies.size(); ++i) CHECK(file(numbered_url(i)) == "42");
  CHECK(file(numbered_url(7)).empty());
  CHECK(file(numbered_url(8)) == "hello");
  CHECK(file(numbered_url(9)) == "hello");
}

TEST_CASE_METHOD(Importing, "chunks that end too early are a gap") {
  const std::vector<std::string> bodies{"5\r\nhello\r\n",         "5\r\nhello\r\n6",
                                        "5\r\nhello\r\n6\r\n wo", "40\r\nhello",
                                        "40\r\n<p>Hello\r\n",     "40\r\none\ntwo\r\n"};
  take_bytes(chunked_records(bodies), 3);
  for (std::size_t i = 0; i < bodies.size(); ++i)
    CHECK(entry(numbered_url(i))["reason"] == "cut_body");
}

struct ZstdImport : Importing {
  ZstdImport() {
    for (std::size_t i = 0; i < 20; ++i)
      pages.push_back(foreign_page(numbered_url(i), kPackedAt, fmt::format("<p>Page {}", i)));
  }

  /// By the zstd program.
  [[nodiscard]] std::string zstd(const std::string& bytes,
                                 std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"zstd", "-q", "-c"});
    return run_process(options, {.cwd = dir.path(), .input = bytes}).out;
  }

  [[nodiscard]] std::string by_record(const std::vector<std::string>& options = {}) const {
    std::string frames;
    for (const auto& page : pages) frames += zstd(page, options);
    return frames;
  }

  [[nodiscard]] std::string trained_dictionary() const {
    write_bytes(dir / "samples", fmt::to_string(fmt::join(pages, "")));
    REQUIRE(run_process(
                {"zstd", "-q", "--train", "-B200", "--maxdict=1000", "samples", "-o", "dictionary"},
                {.cwd = dir.path()})
                .exit_code == 0);
    return read_bytes(dir / "dictionary");
  }

  /// `kind` is the first byte of its magic number.
  static std::string skippable_frame(char kind, const std::string& bytes) {
    auto frame = kind + std::string{"\x2a\x4d\x18"};
    for (const unsigned shift : {0U, 8U, 16U, 24U})
      frame += static_cast<char>(bytes.size() >> shift);
    return frame + bytes;
  }

  std::vector<std::string> pages;
};

TEST_CASE_METHOD(ZstdImport, "a WARC that is compressed with Zstandard is imported") {
  SECTION("by record") { take_bytes(by_record()); }
  SECTION("with a dictionary") {
    const auto dictionary = trained_dictionary();
    take_bytes(skippable_frame('\x5d', dictionary) + by_record({"-D", "dictionary"}));
  }
  SECTION("with a compressed dictionary") {
    const auto dictionary = zstd(trained_dictionary());
    take_bytes(skippable_frame('\x5d', dictionary) + by_record({"-D", "dictionary"}));
  }
  SECTION("between other skippable frames") {
    take_bytes(skippable_frame('\x50', "a note") + by_record() +
               skippable_frame('\x5e', "an index"));
  }
  SECTION("as a whole, in a folder, with a large first block") {
    std::string noise;
    for (int i = 0; i < 3000; ++i) noise += sha256_hex(std::to_string(i));
    write_bytes(dir / "crawl/a.warc.zst", zstd(foreign_page(numbered_url(99), kPackedAt, noise) +
                                               fmt::to_string(fmt::join(pages, ""))));
    take(dir / "crawl");
  }
  CHECK(file(numbered_url(0)) == "<p>Page 0");
  CHECK(file(numbered_url(19)) == "<p>Page 19");
}

TEST_CASE_METHOD(ZstdImport, "a faulty Zstandard file is refused with its fault") {
  std::string bytes;
  std::string fault;
  SECTION("cut") {
    bytes = by_record();
    bytes.resize(bytes.size() - 2);
    fault = "ends in the middle of record 20";
  }
  SECTION("without its dictionary") {
    REQUIRE_FALSE(trained_dictionary().empty());
    bytes = by_record({"-D", "dictionary"});
    fault = "Zstandard data of record 1 is damaged";
  }
  SECTION("with a dictionary that claims 4 GB") {
    bytes = "\x5d\x2a\x4d\x18\xff\xff\xff\xff";
    fault = "dictionary is larger than 16 MiB";
  }
  SECTION("with a dictionary that unpacks past the limit") {
    bytes = skippable_frame('\x5d', zstd(std::string(std::size_t{17} << 20U, 'a')));
    fault = "dictionary is larger than 16 MiB";
  }
  take_bytes(bytes, 1);
  CHECK_THAT(message(), Catch::Contains(fault));
}

}  // namespace
}  // namespace sitekeep::test
