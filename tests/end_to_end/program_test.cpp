#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/process.hpp"

namespace sitekeep::test {

TEST_CASE("help and version go to standard output") {
  CHECK_THAT(sitekeep({"--version"}).out, Catch::StartsWith("sitekeep 0."));
  CHECK_THAT(sitekeep({"--help"}).out, Catch::Contains("verify") && Catch::Contains("Example:"));
  const auto help = sitekeep({"report", "--help"});
  CHECK(help.exit_code == 0);
  CHECK_THAT(help.out, Catch::Contains("--output FILE") && Catch::Contains("sitekeep report --"));
}

TEST_CASE("wrong arguments exit 2, with one JSON object if asked") {
  const auto result = sitekeep({"verify", "--json", "--\x1B[2J\xFF"});
  CHECK(result.exit_code == 2);
  CHECK_THAT(result.err, Catch::Contains("[2J") && !Catch::Contains("\x1B"));
  const auto answer = nlohmann::json::parse(result.out);
  CHECK(answer.at("exit") == 2);
  CHECK_THAT(answer.at("error").get<std::string>(), Catch::Contains("[2J"));

  const auto bare = sitekeep({});
  CHECK(bare.exit_code == 2);
  CHECK(bare.out.empty());
}

TEST_CASE("output that cannot be written is a failure") {
  const auto result =
      run_process({"sh", "-c", "\"$0\" --version >/dev/full", SITEKEEP_BINARY_DIR "/sitekeep"});
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.err, Catch::Contains("standard output"));
}

}  // namespace sitekeep::test
