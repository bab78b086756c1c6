#include "storage/catalog/entry_row.hpp"

#include <libdeflate.h>
#include <rapidcheck.h>
#include <catch2/catch.hpp>

#include "common/base/error.hpp"
#include "storage/record/held_secret.hpp"

namespace sitekeep::storage {
namespace {

ManifestEntry any_entry() {
  const auto text = rc::gen::container<std::string>(
      rc::gen::elementOf(std::string{"url=via:019\t\n\"\\{}\0\xC3\xA9", 20}));
  ManifestEntry entry{.url = "http://a/" + *text,
                      .via = *text,
                      .state = *rc::gen::element(State::stored, State::redirect, State::skipped),
                      .status = *rc::gen::inRange(0, 600),
                      .title = *text,
                      .size = *rc::gen::arbitrary<std::uint64_t>(),
                      .source = *rc::gen::element(Source::network, Source::derived),
                      .reason = *rc::gen::element(Reason::none, Reason::timeout),
                      .gap = *rc::gen::arbitrary<bool>(),
                      .warnings = *rc::gen::container<std::vector<std::string>>(text),
                      .record = RecordLocation{"id/00000.warc.gz", *rc::gen::inRange(0U, 9U)}};
  if (*rc::gen::arbitrary<bool>()) note_secret(entry).in_body = true;
  return entry;
}

}  // namespace

TEST_CASE("a row gives back the entry that it was made of") {
  REQUIRE(rc::check([] {
    const auto entry = any_entry();
    RC_ASSERT(to_json_line(from_row(to_row(entry))) == to_json_line(entry));
  }));
}

TEST_CASE("a row with any one bit flipped is damage") {
  const auto row = to_row({.url = "http://a/", .title = "Fares", .gap = true});
  for (std::size_t bit = 0; bit < 8 * row.size(); ++bit) {
    auto altered = row;
    altered[bit / 8] = static_cast<char>(altered[bit / 8] ^ (1U << (bit % 8)));
    CHECK_THROWS_AS(from_row(altered), DamageError);
  }
}

TEST_CASE("a row of a released catalog is read") {
  const std::string line = R"({"url":"http://a/","via":null,"state":"redirect","status":301})";
  const auto row = line + '\t' + std::to_string(libdeflate_crc32(0, line.data(), line.size()));
  CHECK(from_row(row).status == 301);
}

}  // namespace sitekeep::storage
