#include "storage/record/manifest.hpp"

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

namespace sitekeep::storage {

TEST_CASE("a manifest line is valid JSON whatever the server sent, and reads back") {
  using namespace std::string_literals;
  const ManifestEntry entry{.url = "http://a.test/",
                            .state = State::stored,
                            .title = "\"\\\n\0\xFF한"s,
                            .path = "pages/a",
                            .size = 5'000'000'000,
                            .source = Source::legacy,
                            .warnings = {"a", "b"},
                            .record = RecordLocation{"id/00000.warc.gz", 7}};
  const auto line = to_json_line(entry);
  const auto json = nlohmann::json::parse(line);
  CHECK(json.at("title") == "\"\\\n\0\uFFFD한"s);
  CHECK(json.at("size") == 5'000'000'000);
  CHECK(json.at("fetched_at").is_null());
  CHECK(to_json_line(parse_manifest_line(line)) == line);
}

TEST_CASE("a malformed manifest line is refused") {
  using namespace std::string_literals;
  for (const auto& line : {""s, "[]"s, std::string(1'000'000, '['), R"({"url":"u"})"s,
                           R"({"url":"u","state":"skipped","size":-1})"s,
                           R"({"url":"u","state":"skipped","path":"pages/../x"})"s,
                           R"({"url":"u","state":"skipped"})"s + '\0' + "x"}) {
    CHECK_THROWS_AS(parse_manifest_line(line), std::invalid_argument);
  }
}

TEST_CASE("a manifest line with a number that is not a whole one is refused") {
  const std::string field =
      GENERATE(R"("status":2e87)", R"("status":200.5)", R"("status":-1e30)", R"("status":3e9)");

  CHECK_THROWS_WITH(parse_manifest_line(R"({"url":"u","state":"skipped",)" + field + "}"),
                    Catch::Contains("not whole"));
}

}  // namespace sitekeep::storage
