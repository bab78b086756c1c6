// The helper that runs programs for all other tests.

#include "tests/support/process.hpp"

#include <catch2/catch.hpp>

namespace sitekeep::test {

TEST_CASE("what a test's command started in the background ends with the command") {
  const TempDir dir;
  const auto lock = dir / "lock";
  // The sleeper holds the lock for as long as it lives.
  REQUIRE(
      run_process({"sh", "-c", R"(exec 9>"$0"; flock 9 || exit; sleep 120 &)", lock}).exit_code ==
      0);

  CHECK(run_process({"flock", "--timeout", "60", lock, "true"}).exit_code == 0);
}

}  // namespace sitekeep::test
