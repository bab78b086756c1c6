// An archive that is put back from a backup has forgotten what its replica still knows.

#include "tests/end_to_end/setup/site_with_settings.hpp"

namespace sitekeep::test {
namespace {

/// Has two old captures, of which the first is due to expire, and a backup.
struct BackedUpSite : SiteWithSettings {
  BackedUpSite() {
    root = dir / "archives/bank";
    for (const auto* time : {"@2020-01-01 12:00:00", "@2020-01-02 12:00:00"})
      REQUIRE(sitekeep({"capture", "--config", file}, with_clock(time)).exit_code == 0);
    copy(root, dir / "backup", std::filesystem::copy_options::recursive);
  }

  [[nodiscard]] ProcessResult run(Texts words) const {
    words.insert(words.end(), {"--config", file});
    return sitekeep(words);
  }
  void put_backup_back() const {
    remove_all(root);
    rename(dir / "backup", root);
  }

  std::string file = write_settings("replicate = '../copy'\nretention = '1y'\n");
};

struct HoldLostWithBackup : BackedUpSite {
  HoldLostWithBackup() {
    REQUIRE(run({"hold", "case", "--reason", "A test"}).exit_code == 0);
    put_backup_back();
  }
};

}  // namespace

TEST_CASE_METHOD(HoldLostWithBackup, "nothing is removed while only the replica knows a hold") {
  const auto result = run(GENERATE(Texts{"erase", "/fares", "--reason", "A test", "--yes"},
                                   Texts{"erase", "/fares", "--dry-run"},
                                   Texts{"expire", "--reason", "A test", "--yes"}));

  CHECK(result.exit_code == 1);
  CHECK_THAT(result.err, Contains("holds ledger/000002.json, which this archive lacks"));
  CHECK_FALSE(exists(root / "ledger/000002.json"));
}

TEST_CASE_METHOD(HoldLostWithBackup,
                 "a capture expires nothing while only the replica knows a hold") {
  const auto result = run({"capture", "--expire"});

  CHECK_THAT(result.err, Contains("may be a legal hold"));
  CHECK(answer_of({"list", "--archive", root}).at("captures").size() == 3);
}

TEST_CASE_METHOD(HoldLostWithBackup, "the replica gives a hold back to an old backup") {
  REQUIRE(run({"verify", "--repair", "--from", dir / "copy"}).exit_code == 0);

  CHECK_THAT(run({"hold"}).out, Contains("A test"));
}

TEST_CASE_METHOD(BackedUpSite, "a backup from before an erasure is not sent to a new replica") {
  REQUIRE(run({"erase", "/fares", "--reason", "A test", "--yes"}).exit_code == 0);
  put_backup_back();

  const auto result = run({"replicate"});

  CHECK(result.exit_code == 3);
  CHECK_THAT(result.out + result.err, Contains("has lost") && !Contains("empty place"));
}

}  // namespace sitekeep::test
