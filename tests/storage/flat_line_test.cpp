#include <rapidcheck.h>
#include <catch2/catch.hpp>

#include "common/base/json.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::storage {

TEST_CASE("a manifest line is written and read as the JSON library does, also when it is altered") {
  const auto text = rc::gen::container<std::string>(
      rc::gen::elementOf(std::string{"aaaaaaaa/ 01\"\"\\,:{}\n\x7F\xC3\xA9\xFF"}));
  const auto outcome = [](const std::string& line) -> std::string {
    try {
      return to_json_line(parse_manifest_line(line));
    } catch (const std::invalid_argument&) {
      return "refused";
    }
  };
  const auto agrees = [&] {
    auto line = to_json_line(ManifestEntry{.url = "http://a/" + *rc::gen::resize(9, text),
                                           .status = *rc::gen::inRange(0, 600),
                                           .title = *rc::gen::resize(20, text),
                                           .size = *rc::gen::arbitrary<std::uint64_t>(),
                                           .gap = *rc::gen::arbitrary<bool>()});
    RC_ASSERT(dump_json(Json::parse(line)) == line);
    // A space in front leaves the line to the library.
    RC_ASSERT(outcome(line) == outcome(" " + line));
    for (std::size_t at = 0; at < line.size(); ++at) {
      auto altered = line;
      altered.replace(at, 1, *rc::gen::resize(2, text));
      RC_ASSERT(outcome(altered) == outcome(" " + altered));
    }
  };
  REQUIRE(rc::check(agrees));
}

}  // namespace sitekeep::storage
