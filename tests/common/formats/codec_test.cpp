#include "common/base/codec.hpp"

#include <brotli/encode.h>
#include <zlib.h>
#include <zstd.h>
#include <catch2/catch.hpp>

#include "tests/support/process.hpp"

namespace sitekeep::storage {
namespace {

std::string encoded_as(std::string_view form, const std::string& plain) {
  if (form == "gzip") return test::run_process({"gzip"}, {.input = plain}).out;
  std::string packed(plain.size() + 1000, '\0');
  auto* const out = reinterpret_cast<unsigned char*>(packed.data());
  const auto* const in = reinterpret_cast<const unsigned char*>(plain.data());
  std::size_t size = packed.size();
  if (form == "zstd") {
    size = ZSTD_compress(out, size, in, plain.size(), 3);
  } else if (form == "br") {
    BrotliEncoderCompress(5, 22, BROTLI_MODE_GENERIC, plain.size(), in, &size, out);
  } else {
    compress(out, &size, in, plain.size());
  }
  return form == "raw" ? packed.substr(2, size - 6) : packed.substr(0, size);
}

std::string decoded_from(std::string_view header, std::string_view bytes, std::size_t step) {
  std::string plain;
  ContentDecoder decoder{header, [&](std::string_view piece) { plain += piece; }};
  for (std::size_t at = 0; at < bytes.size(); at += step) decoder.write(bytes.substr(at, step));
  decoder.finish();
  return plain;
}

}  // namespace

TEST_CASE("each coding is removed, however the bytes arrive, and a cut stream is refused") {
  const std::string form = GENERATE("gzip", "deflate", "raw", "br", "zstd");
  const auto header = form == "raw" ? "Deflate" : form;
  std::string plain;
  for (int i = 0; i < 30'000; ++i) plain += std::to_string(i % 977);
  const auto packed = encoded_as(form, plain);
  CAPTURE(form);

  for (const std::size_t step : {1U, 511U, 1'000'000U}) {
    CHECK((decoded_from(header, packed, step) == plain));
  }
  CHECK(decoded_from(header, encoded_as(form, "hi"), 1) == "hi");
  CHECK(decoded_from(header, encoded_as(form, ""), 1).empty());
  CHECK(decoded_from(header, "<p>never encoded", 3) == "<p>never encoded");
  CHECK_THROWS_AS(decoded_from(header, packed.substr(0, packed.size() - 3), 100), DecodeError);
}

TEST_CASE("stacked codings and joined gzip members decode in order") {
  CHECK(decoded_from("zstd, gzip", encoded_as("gzip", encoded_as("zstd", "ab")), 2) == "ab");
  CHECK(decoded_from("gzip", encoded_as("gzip", "a") + encoded_as("gzip", "b") + "junk", 5) ==
        "ab");
}

}  // namespace sitekeep::storage
