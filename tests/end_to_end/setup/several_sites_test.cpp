#include "tests/end_to_end/setup/site_with_settings.hpp"

namespace sitekeep::test {
namespace {

struct TwoSites : SiteWithSettings {
  TwoSites() {
    write_settings("replicate = '../copy'");
    write_settings("", "shop");
    answer_of({"capture", sites});
  }
};

}  // namespace

TEST_CASE_METHOD(TwoSites, "search takes a folder of settings or of archives") {
  for (const auto& words : {Texts{"search", "ticket", "sites"},
                            {"search", "ticket", "--archive", "archives"},
                            {"search", "ticket", "archives/bank", "sites/shop.toml"}}) {
    const auto answer = answer_of(words, 0, {.cwd = dir.path()});
    CHECK(answer["total"] == 2);
    CHECK(answer["sites"][1]["name"] == "shop");
  }
}

TEST_CASE_METHOD(TwoSites, "search does not take a site's name for a word unasked") {
  for (const auto* name : {"shop", "Bank", "shpo.toml"}) {
    const auto result = sitekeep({"search", "ticket", name}, {.cwd = sites});
    CHECK(result.exit_code == 2);
    CHECK_THAT(result.err, Contains("To look for it as a word"));
  }
  CHECK(answer_of({"search", "ticket", "shop", "--archive", "."}, 0, {.cwd = sites})["sites"]
            .size() == 2);
}

TEST_CASE_METHOD(TwoSites, "no hits names each site that could not be searched") {
  write_settings("", "never");
  write_settings("max-dept = 3", "wrong");
  answer_of({"retain", "--for", "1y", "--reason", "Law", "--config", write_settings("", "bare")});

  const auto result = sitekeep({"search", "zebra", sites});

  CHECK(result.exit_code == 3);
  CHECK_THAT(result.out, Contains("No hits in the 2 sites searched.") &&
                             Catch::EndsWith("may be there: bare, never, wrong\n"));
}

TEST_CASE_METHOD(TwoSites, "status counts a wrong settings file and its archive as one site") {
  write_settings(GENERATE("max-dept = 3", "retention = '7y", "[["));

  const auto rows = answer_of({"status", sites, dir / "archives"}, 3)["sites"];

  REQUIRE(rows.size() == 2);
  CHECK(rows[0]["name"] == "bank");
  CHECK(rows[0]["state"] == "unreadable");
}

TEST_CASE_METHOD(TwoSites, "a capture with other seeds suggests the archive's settings file") {
  const auto answer =
      answer_of({"capture", hook.url(), "--archive", dir / "archives/bank"}, 2, {.cwd = sites});

  CHECK_THAT(answer["error"], Contains("--config 'bank.toml'"));
}

TEST_CASE_METHOD(TwoSites, "a damaged site does not hide the others from verify") {
  const std::filesystem::directory_iterator first{dir / "archives/bank/captures"};
  flip_bit(first->path() / "00000.warc.gz", 500);

  const auto answer = answer_of({"verify", sites}, 1);

  CHECK(answer["sites"][0]["ok"] == false);
  CHECK(answer["sites"][1]["ok"] == true);
}

TEST_CASE_METHOD(TwoSites, "retain sets each site's period, and tells its replica") {
  answer_of({"retain", sites, "--for", "7y", "--reason", sites});

  const auto logs = answer_of({"log", dir / "archives", dir / "copy"})["sites"];
  REQUIRE(logs.size() == 3);
  for (const auto& log : logs) CHECK(log["entries"].at(0)["reason"] == sites.string());
}

TEST_CASE_METHOD(TwoSites, "retain of a folder shortens no site's period unasked") {
  answer_of({"retain", dir / "archives/bank", "--for", "10y", "--reason", "Law"});

  answer_of({"retain", sites, "--for", "7y", "--reason", "Law"}, 1);

  const auto shown = answer_of({"retain", sites})["sites"];
  CHECK(shown[0]["retention"]["months"] == 120);
  CHECK(shown[1]["retention"]["months"] == 84);
}

TEST_CASE_METHOD(TwoSites, "retain changes no sites that it was not pointed at") {
  answer_of({"retain", "--for", "7y", "--reason", "Law"}, 2, {.cwd = sites});
  answer_of({"retain", dir / "sties", "--for", "7y", "--reason", "Law"}, 2);

  CHECK(answer_of({"log", dir / "archives/shop"})["entries"].empty());
  CHECK(!exists(dir / "sties"));
}

TEST_CASE_METHOD(SiteWithSettings, "a site has its archive's name in every message") {
  const auto file = sites / "other.toml";
  rename(write_settings("notify = '" + hook.url() + "'\n"), file);

  CHECK_THAT(sitekeep({"capture", "--config", file}).out, Catch::StartsWith("Captured bank:"));
  CHECK_THAT(sitekeep({"capture", "--config", file, "--dry-run"}).out, Contains("of bank:"));
  CHECK_THAT(sitekeep({"capture", sites}).out, Contains("  bank\n"));
  CHECK_THAT(sitekeep({"list", "--at", "now", "--config", file}).out, Contains("of bank\n"));
  CHECK_THAT(sitekeep({"status", sites}).out, Contains("bank\n"));
  answer_of({"notify", "--config", file});
  server.stop();
  answer_of({"capture", "--config", file}, 75);
  write_bytes(file, read_bytes(file) + "max-dept = 3");
  answer_of({"capture", "--config", file}, 2);

  CHECK(hook.requests().size() == 4);
  for (const auto& alert : hook.requests())
    CHECK(nlohmann::json::parse(alert.body)["name"] == "bank");
}

}  // namespace sitekeep::test
