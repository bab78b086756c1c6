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

struct ErasureLostWithBackup : BackedUpSite {
  ErasureLostWithBackup() {
    REQUIRE(run({"erase", "/fares", "--reason", "A test", "--yes"}).exit_code == 0);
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

TEST_CASE_METHOD(HoldLostWithBackup, "nothing is removed while the replica cannot be read") {
  rename(dir / "copy", dir / "unmounted");
  const std::string in_its_place = GENERATE("nothing", "an empty folder", "other files");
  if (in_its_place != "nothing") create_directory(dir / "copy");
  if (in_its_place == "other files") write_bytes(dir / "copy/readme", "");

  const auto result =
      run(GENERATE(Texts{"erase", "/fares", "--reason", "A test", "--yes"},
                   Texts{"expire", "--reason", "A test", "--yes"}, Texts{"capture", "--expire"}));

  CHECK_THAT(result.err, Contains("nothing is removed") && Contains("cannot be read"));
  CHECK_FALSE(exists(root / "ledger/000002.json"));
}

TEST_CASE_METHOD(HoldLostWithBackup, "a replica in a folder is asked without the settings too") {
  const auto result = sitekeep({"expire", "--reason", "A test", "--yes", "--archive", root});

  CHECK_THAT(result.err, Contains("holds ledger/000002.json, which this archive lacks"));
  CHECK_FALSE(exists(root / "ledger/000002.json"));
}

TEST_CASE_METHOD(BackedUpSite, "a replica that is away stops a removal without the settings too") {
  rename(dir / "copy", dir / "unmounted");

  const auto result = sitekeep({"expire", "--reason", "A test", "--yes", "--archive", root});

  CHECK_THAT(result.err, Contains("--without-replica"));
  CHECK_FALSE(exists(root / "ledger/000002.json"));
}

TEST_CASE_METHOD(BackedUpSite, "--without-replica removes while the replica is away") {
  rename(dir / "copy", dir / "unmounted");

  const auto result =
      sitekeep({"expire", "--reason", "A test", "--yes", "--archive", root, "--without-replica"});

  CHECK_THAT(result.out, Contains("Expired 1 capture"));
}

TEST_CASE_METHOD(HoldLostWithBackup, "--without-replica does not override a replica that answers") {
  CHECK(run({"expire", "--reason", "A test", "--yes", "--without-replica"}).exit_code == 1);
  CHECK_FALSE(exists(root / "ledger/000002.json"));
}

TEST_CASE_METHOD(ErasureLostWithBackup, "a delivery says that the replica could not be asked") {
  rename(dir / "copy", dir / "unmounted");
  create_directory(dir / "out");

  CHECK_THAT(run({"deliver", "--to", dir / "out"}).err,
             Contains("may hand out what has been erased"));
}

TEST_CASE_METHOD(HoldLostWithBackup, "no entry takes the number of one that only the replica has") {
  const auto result = run(GENERATE(Texts{"hold", "other", "--reason", "A test"},
                                   Texts{"retain", "--for", "9y", "--reason", "A test"},
                                   Texts{"review", "--night", "2020-01-03", "--note", "A test"}));

  CHECK(result.exit_code == 1);
  CHECK_THAT(result.err, Contains("verify --repair --from"));
  CHECK_FALSE(exists(root / "ledger/000002.json"));
}

TEST_CASE_METHOD(HoldLostWithBackup, "an old backup does not say that no hold is in force") {
  const auto result = run({"hold"});

  CHECK(result.exit_code == 1);
  CHECK_THAT(result.out, !Contains("No hold"));
}

TEST_CASE_METHOD(HoldLostWithBackup, "a new replica does not hide the hold in the old one") {
  rename(dir / "copy", dir / "unmounted");
  REQUIRE(run({"retain", "--for", "2y", "--reason", "A test"}).exit_code == 3);
  rename(dir / "unmounted", dir / "copy");
  file = write_settings("replicate = '../new-copy'\n");
  REQUIRE(run({"replicate"}).exit_code == 0);

  const auto result = run({"expire", "--reason", "A test", "--yes"});

  CHECK_THAT(result.err, Contains("has another entry of that number"));
  CHECK_FALSE(exists(root / "ledger/000003.json"));
}

TEST_CASE_METHOD(ErasureLostWithBackup,
                 "nothing is handed out while only the replica knows an erasure") {
  create_directory(dir / "out");

  const std::vector<Texts> commands{{"capture", "--deliver", dir / "out"},
                                    {"deliver", "--to", dir / "out"},
                                    {"exhibit", "/fares", "--output", dir / "out/exhibit.zip"},
                                    {"report", "--output", dir / "out/report.zip"}};

  const auto result = run(commands.at(GENERATE(range<std::size_t>(0, 4))));

  CHECK_THAT(result.out + result.err, Contains("so nothing is handed out"));
  CHECK(is_empty(dir / "out"));
}

TEST_CASE_METHOD(HoldLostWithBackup, "the replica gives a hold back to an old backup") {
  REQUIRE(run({"verify", "--repair", "--from", dir / "copy"}).exit_code == 0);

  CHECK_THAT(run({"hold"}).out, Contains("A test"));
}

TEST_CASE_METHOD(ErasureLostWithBackup,
                 "a backup from before an erasure is not sent to a new replica") {
  const auto result = run({"replicate"});

  CHECK(result.exit_code == 3);
  CHECK_THAT(result.out + result.err, Contains("has lost") && !Contains("empty place"));
}

}  // namespace sitekeep::test
