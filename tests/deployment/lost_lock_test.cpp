#include <future>

#include "tests/integrity/small_site.hpp"

namespace sitekeep::test {

TEST_CASE_METHOD(SmallSite,
                 "of two captures that both get the lock, the first stops and is resumed") {
  std::promise<void> asked;
  std::promise<void> asked_again;
  server.handle("/fares", [&, again = asked_again.get_future().share()](const Request&) {
    if (server.count("/fares") > 1) {
      asked_again.set_value();
      return Reply{.body = "For the second."};
    }
    asked.set_value();
    again.wait_for(std::chrono::seconds{60});
    return Reply{.body = "For the first."};
  });
  auto first = start_sitekeep({"capture", server.url(), "--archive", root, "--report", "never"});
  REQUIRE(asked.get_future().wait_for(std::chrono::seconds{60}) == std::future_status::ready);

  // As for a host that cannot see the first one's lock.
  std::filesystem::remove(root / ".sitekeep-lock");
  capture();

  const auto stopped = first.wait();
  CHECK(stopped.exit_code == 75);
  CHECK_THAT(stopped.err, Catch::Contains("taken over"));
  CHECK(read_bytes(root / entry("/fares").path) == "For the second.");
  CHECK(verify(0)["captures"] == 1);
  CHECK(is_empty(root / "tmp"));
}

}  // namespace sitekeep::test
