#include "tests/end_to_end/setup/site_with_settings.hpp"

namespace sitekeep::test {

TEST_CASE_METHOD(SmallSite, "status is not ok until a report that could not be written is packed") {
  const auto state = [&] { return answer_of({"status", root})["sites"][0]["state"]; };
  write_bytes(root / "reports", "A file in the folder's place");
  capture({"--no-render"}, 1);
  remove(root / "reports");
  CHECK(state() == "incomplete");

  SECTION("by the next capture") { capture({"--no-render"}); }
  SECTION("by hand") { answer_of({"report", "--archive", root}); }

  CHECK(state() == "ok");
}

}  // namespace sitekeep::test
