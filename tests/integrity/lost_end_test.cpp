// A chain cannot show that its own end is gone. Readers learn that from the archive's witnesses.

#include "storage/record/database.hpp"
#include "storage/record/snapshot.hpp"
#include "tests/integrity/small_site.hpp"
#include "tests/support/built_once.hpp"

namespace sitekeep::test {
namespace {

/// Only the second night has the word "dollars".
struct FareRaisedOnce : SmallSite {
  FareRaisedOnce() {
    capture();
    server.serve("/fares", "<p>A ticket costs 7 dollars.");
    capture();
  }

  [[nodiscard]] ProcessResult read(std::vector<std::string> words) const {
    words.insert(words.end(), {"--archive", root});
    return sitekeep(words, {.cwd = dir.path()});
  }
  void add_hold() const { answer_of({"hold", "case", "--reason", "A test", "--archive", root}); }
  void lose_newest() const { std::filesystem::remove_all(folder(1)); }
  void expect_notice(const std::string& words) const {
    const auto result = read({"cat", "/fares"});
    CHECK(result.exit_code == 3);
    CHECK_THAT(result.err, Catch::Contains(words));
  }
};

struct NewestNightLost : FareRaisedOnce {
  NewestNightLost() { lose_newest(); }
};

struct NewestHoldLost : FareRaisedOnce {
  NewestHoldLost() {
    add_hold();
    std::filesystem::remove(root / "ledger/000001.json");
  }
};

/// No capture has followed the hold, so only the note on the replica remembers it.
struct ReplicatedLedgerLost : FareRaisedOnce {
  ReplicatedLedgerLost() {
    add_hold();
    answer_of({"replicate", "--to", dir / "replica", "--archive", root});
    std::filesystem::remove_all(root / "ledger");
  }
};

}  // namespace

TEST_CASE("every reader names a newest capture that is lost, and exits 3") {
  const auto& site = built_once<NewestNightLost>();
  const auto words = GENERATE(
      Texts{"search", "dollars"}, Texts{"cat", "/fares"}, Texts{"cat", "/fares", "--at", "2999"},
      Texts{"history", "/fares"}, Texts{"changes"}, Texts{"diff"}, Texts{"list"},
      Texts{"list", "--at", "2999"}, Texts{"status"}, Texts{"report", "--output", "again.zip"});
  CAPTURE(words);

  const auto result = site.read(words);

  CHECK(result.exit_code == 3);
  CHECK_THAT(result.out + result.err, Catch::Contains("the catalog lists capture " + site.ids[1]));
}

TEST_CASE("no statement of absence is made from an archive that has lost its newest capture") {
  const auto result = built_once<NewestNightLost>().read({"exhibit", "--search", "dollars"});

  CHECK(result.exit_code == 3);
  CHECK_THAT(result.out, Catch::Contains("does not show that the words were absent"));
}

TEST_CASE_METHOD(FareRaisedOnce, "without a catalog, the ledger shows a lost capture") {
  add_hold();
  std::filesystem::remove(root / "catalog.sqlite");
  REQUIRE(read({"cat", "/fares"}).exit_code == 0);

  lose_newest();

  expect_notice("entry 1 of the ledger");
}

TEST_CASE_METHOD(FareRaisedOnce, "a replica's index shows a lost capture") {
  answer_of({"replicate", "--to", dir / "replica", "--archive", root});
  root = dir / "replica";
  REQUIRE(read({"cat", "/fares"}).exit_code == 0);

  lose_newest();

  expect_notice(ids[1]);
}

TEST_CASE_METHOD(FareRaisedOnce, "the ledger's lock shows a lost entry to readers and to verify") {
  add_hold();
  std::filesystem::remove(root / "ledger/000001.json");

  expect_notice("ledger/000001.json");
  CHECK(problems_in(verify(1)) == Texts{"missing ledger/000001.json"});
}

TEST_CASE("no new entry takes the place of a lost one, and no removal is offered") {
  const auto& site = built_once<NewestHoldLost>();
  const auto words = GENERATE(
      Texts{"review", "/fares", "--as", "approved"}, Texts{"hold", "other", "--reason", "A test"},
      Texts{"retain", "--for", "1y", "--reason", "A test"},
      Texts{"erase", "/fares", "--reason", "A test", "--yes"},
      Texts{"erase", "/fares", "--dry-run"}, Texts{"expire", "--before", "2999", "--dry-run"});
  CAPTURE(words);

  const auto result = site.read(words);

  CHECK(result.exit_code == 1);
  CHECK_THAT(result.err, Catch::Contains("ledger/000001.json"));
  CHECK_FALSE(exists(site.root / "ledger/000001.json"));
}

TEST_CASE("a ledger that has lost its end is not said to hold nothing") {
  const auto result = built_once<NewestHoldLost>().read({GENERATE("hold", "log", "retain")});

  CHECK(result.exit_code == 3);
  CHECK_THAT(result.out, Catch::Contains("the answer is not known"));
  CHECK_THAT(result.err, Catch::Contains("ledger/000001.json"));
}

TEST_CASE_METHOD(NewestHoldLost, "a site is still captured when its ledger has lost its end") {
  static_cast<void>(read({"capture", server.url("/"), "--no-render"}));

  CHECK(storage::Archive{root}.finished_ids().size() == 3);
  CHECK(read({"hold"}).exit_code == 3);
}

TEST_CASE_METHOD(FareRaisedOnce, "the ledger's lock shows an edit of the newest entry") {
  add_hold();
  auto text = read_bytes(root / "ledger/000001.json");
  write_bytes(root / "ledger/000001.json", text.replace(text.find("A test"), 6, "A jest"));

  CHECK(read({"hold"}).exit_code == 3);
  CHECK(problems_in(verify(1)) == Texts{"missing ledger/000001.json"});
}

TEST_CASE_METHOD(FareRaisedOnce, "damage to the ledger's lock is not blamed on the ledger") {
  add_hold();
  flip_bit(root / "ledger/.lock", GENERATE(0, 1, 30, 100));

  CHECK(read({"hold", "other", "--reason", "A test"}).exit_code == 0);
}

TEST_CASE_METHOD(FareRaisedOnce, "a replica's index shows a lost hold") {
  add_hold();
  answer_of({"replicate", "--to", dir / "replica", "--archive", root});
  root = dir / "replica";
  std::filesystem::remove(root / "ledger/000001.json");

  CHECK(read({"hold"}).exit_code == 3);
}

TEST_CASE_METHOD(ReplicatedLedgerLost, "the note on a replica shows a lost ledger to readers") {
  expect_notice("an entry that was replicated to");
  CHECK(read({"hold"}).exit_code == 3);
}

TEST_CASE_METHOD(ReplicatedLedgerLost, "a page is not erased after its replicated hold is lost") {
  const auto result = read({"erase", "/fares", "--reason", "A test", "--yes"});

  CHECK(result.exit_code == 1);
  CHECK_THAT(read({"cat", "/fares"}).out, Catch::Contains("7 dollars"));
}

TEST_CASE_METHOD(ReplicatedLedgerLost, "verify fails until the replica gives the lost hold back") {
  CHECK(verify(1)["problems"].size() == 1);

  answer_of({"verify", root, "--repair", "--from", dir / "replica"});

  CHECK_THAT(answer_of({"hold", "--archive", root}).dump(), Catch::Contains("A test"));
}

TEST_CASE_METHOD(FareRaisedOnce, "a replicated archive that has only lost its lock is whole") {
  add_hold();
  answer_of({"replicate", "--to", dir / "replica", "--archive", root});
  std::filesystem::remove(root / "ledger/.lock");

  CHECK(verify(0)["ok"] == true);
}

TEST_CASE_METHOD(FareRaisedOnce, "the newest capture shows a lost ledger") {
  add_hold();
  capture();
  std::filesystem::remove_all(root / "ledger");

  expect_notice("the ledger lacks the entry");
}

TEST_CASE_METHOD(FareRaisedOnce, "readers tell of damage to the record until verify passes") {
  flip_bit(folder(0) / "00000.warc.gz", 100);
  REQUIRE(verify(1)["ok"] == false);
  expect_notice("the `verify` of");

  flip_bit(folder(0) / "00000.warc.gz", 100);
  REQUIRE(verify(0)["ok"] == true);
  CHECK(read({"cat", "/fares"}).exit_code == 0);
}

TEST_CASE_METHOD(FareRaisedOnce, "a damaged catalog raises no doubt about a reader's answer") {
  write_bytes(root / "catalog.sqlite", std::string(5000, 'x'));
  REQUIRE(verify(1)["ok"] == false);

  CHECK(read({"cat", "/fares"}).exit_code == 0);
}

TEST_CASE_METHOD(FareRaisedOnce, "a catalog that a writer holds is still a witness") {
  storage::Database catalog{root / "catalog.sqlite"};
  catalog.run_script("BEGIN EXCLUSIVE");
  REQUIRE(read({"cat", "/fares"}).exit_code == 0);

  lose_newest();

  expect_notice(ids[1]);
}

TEST_CASE_METHOD(FareRaisedOnce, "what is written after a reader has begun is no loss") {
  const storage::Snapshot snapshot{storage::Archive{root}};

  capture();
  add_hold();

  CHECK(snapshot.is_whole());
}

TEST_CASE_METHOD(FareRaisedOnce, "a capture that is just ending is no damage") {
  storage::Database catalog{root / "catalog.sqlite"};
  catalog.change("DELETE FROM captures WHERE sequence = 2");
  catalog.change("INSERT INTO run VALUES (?, '', '', 0, 0, 1)",
                 {read_bytes(folder(1) / "capture.json")});
  catalog.commit();
  std::filesystem::remove(folder(1) / "capture.json");

  CHECK(read({"cat", "/fares"}).exit_code == 0);
}

TEST_CASE_METHOD(FareRaisedOnce, "list names a capture that has lost its manifest") {
  std::filesystem::remove(folder(1) / "manifest.jsonl");

  const auto result = read({"list"});

  CHECK(result.exit_code == 3);
  CHECK_THAT(result.err, Catch::Contains(ids[1]));
}

}  // namespace sitekeep::test
