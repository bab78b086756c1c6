#include "tests/end_to_end/setup/site_with_settings.hpp"

namespace sitekeep::test {

TEST_CASE_METHOD(SiteWithSettings, "the settings set or lengthen the retention period, once") {
  for (const std::string period : {"1y", "12 months", "7y", "7y"})
    answer_of({"capture", "--config", write_settings("retention = '" + period + "'")});

  const auto entries = answer_of({"log", dir / "archives/bank"})["entries"];
  REQUIRE(entries.size() == 2);
  CHECK(entries[0]["months"] == 12);
  CHECK(entries[1]["months"] == 84);
}

TEST_CASE_METHOD(SiteWithSettings, "the settings never shorten the period, so nothing expires") {
  answer_of({"capture", "--config", write_settings("retention = '7y'")}, 0, with_clock("-30d"));

  const auto file = write_settings("retention = '1d'\nexpire = true");
  const auto night = answer_of({"capture", "--config", file});

  CHECK_THAT(night["warnings"].dump(), Contains("7 years") && Contains("--shorten"));
  CHECK(answer_of({"retain", "--config", file})["retention"]["months"] == 84);
  CHECK(answer_of({"verify", "--config", file})["removed"].empty());
}

TEST_CASE_METHOD(SiteWithSettings, "a retention that is no period is refused before the capture") {
  const std::string period = GENERATE("7", "'0d'", "'for ever'");

  answer_of({"capture", "--config", write_settings("retention = " + period)}, 2);

  CHECK(server.requests().empty());
}

}  // namespace sitekeep::test
