#include <fmt/format.h>

#include <random>

#include "tests/end_to_end/custody/kept_site.hpp"

namespace sitekeep::test {
namespace {

/// Twenty files of 50 kB that do not compress, kept for one day and replicated every night.
struct NightlySite : KeptSite {
  NightlySite() {
    for (int number = 0; number < 20; ++number) edit(number);
    decide({"retain", "--for", "1d"});
    night();
    night();  // The first capture expires, and all its records move.
  }

  void edit(int number) {
    auto bytes = fmt::format("edition-{}.", editions++);
    while (bytes.size() < 50'000) bytes += static_cast<char>(random());
    server.serve(fmt::format("/{}.bin", number), bytes, "application/octet-stream");
    link(fmt::format("/{}.bin", number));
  }

  Json night(int days_later = 2) {
    process = with_clock(fmt::format("+{}d", day += days_later));
    return ask(
        {"capture", server.url(), "--report", "never", "--expire", "--replicate", dir / "replica"});
  }

  std::mt19937 random{1};
  int editions = 0;
  int day = 0;
};

TEST_CASE_METHOD(NightlySite, "one edit a night does not send the whole site again") {
  for (int number = 0; number < 2; ++number) {
    edit(number);
    const auto answer = night();
    CHECK(answer.at("replica").at("sent") < 200'000);
    CHECK(answer.at("expiry").at("not_yet_freed") > 50'000);
  }
  check_whole();
}

TEST_CASE_METHOD(NightlySite,
                 "expired records go once they are a fifth of their file, or after 90 days") {
  const bool is_much = GENERATE(true, false);
  for (int number = 0; number < (is_much ? 5 : 1); ++number) edit(number);
  CHECK(night(is_much ? 2 : 91).at("expiry").at("not_yet_freed") == 0);
  CHECK_FALSE(holds("edition-0."));
  CHECK_THAT(all_unpacked(dir / "replica"), !Contains("edition-0.") && Contains("edition-19."));
}

TEST_CASE_METHOD(NightlySite, "an erasure reaches an expired record that waits to be repacked") {
  edit(0);
  night();
  REQUIRE(holds("edition-0."));
  decide({"erase", "/0.bin", "--despite-retention"});
  CHECK_FALSE(holds("edition-0."));
  check_whole();
}

}  // namespace
}  // namespace sitekeep::test
