#include <fmt/format.h>

#include "storage/record/database.hpp"
#include "tests/integrity/small_site.hpp"

namespace sitekeep::test {
namespace {

struct OldArchive : SmallSite {
  OldArchive() {
    std::filesystem::copy(fixture("format-1-archive"), root,
                          std::filesystem::copy_options::recursive);
  }

  void change_catalog(const std::string& sql) const {
    storage::Database{root / "catalog.sqlite"}.run_script(sql.c_str());
  }

  /// Its own server is long gone.
  nlohmann::json capture_anew() { return capture({"--new-scope", "--exclude", "127.0.0.77"}); }

  std::filesystem::path newest = root / "captures/20261225T204102Z";
};

}  // namespace

// The fixture is never made again: every later version has to read these very bytes.
TEST_CASE_METHOD(SmallSite, "an archive of format 1 verifies, packs and takes a new capture") {
  std::filesystem::copy(fixture("format-1-archive"), root,
                        std::filesystem::copy_options::recursive);
  if (GENERATE(true, false)) {
    std::filesystem::remove(root / "catalog.sqlite");
    std::filesystem::remove_all(root / "pages");
    CHECK(verify(0, {"--repair"})["repaired"].size() == 3);
  }
  const auto old = verify(0);
  CHECK(old["captures"] == 2);
  CHECK(old["foreign"].empty());
  CHECK(sitekeep({"cat", "/fares.html", "--archive", root}).out == "<p>A ticket costs 12.\n");
  const auto report = answer_of({"report", "--archive", root});
  CHECK(answer_of({"verify", report["report"], "--expect", old["capture_digest"]})["ok"] == true);

  capture({"--new-scope", "--exclude", "127.0.0.77"});  // Its own server is long gone.
  CHECK(verify(0, {"--expect", old["capture_digest"]})["captures"] == 3);
}

TEST_CASE_METHOD(OldArchive, "an old catalog is left alone by verify, and rebuilt by a capture") {
  if (GENERATE(false, true)) {  // As the last release upgraded it, with its unchecked lines.
    change_catalog(R"(
      DROP TABLE versions;
      ALTER TABLE frontier ADD COLUMN setter TEXT NOT NULL DEFAULT '';
      ALTER TABLE frontier ADD COLUMN nofollow INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE latest DROP COLUMN version;
      PRAGMA user_version = 2)");
  }
  const auto before = read_tree(root);
  CHECK_THAT(verify(0).at("notes").at(0), Catch::Contains("older sitekeep"));
  CHECK((read_tree(root) == before));

  capture_anew();
  CHECK(verify(0).at("notes").empty());
  CHECK_FALSE(exists(root / "set-aside"));
}

TEST_CASE_METHOD(OldArchive, "a rebuilt catalog remembers a capture that was removed before") {
  std::filesystem::remove_all(newest);
  for (const auto& options : {Texts{}, Texts{"--repair"}, Texts{}})
    CHECK_THAT(verify(1, options).at("problems").dump(), Catch::Contains("the catalog lists it"));
}

TEST_CASE_METHOD(OldArchive, "an unfinished capture in an old catalog keeps its records") {
  const auto warc = read_bytes(newest / "00000.warc.gz");
  change_catalog(
      fmt::format("DELETE FROM captures WHERE sequence = 2; "
                  "INSERT INTO run VALUES ('{}', '', '2026-12-25T20:41:02Z', {}, 0, 0)",
                  read_bytes(newest / "capture.json"), warc.size()));
  std::filesystem::remove_all(newest);
  create_directory(newest);
  write_bytes(newest / "00000.warc.gz", warc);

  capture_anew();

  CHECK_THAT(read_bytes(folder(0) / "details.json"), Catch::Contains("cannot be resumed"));
  CHECK(exists(root / "set-aside/catalog.sqlite"));
  CHECK(verify(0).at("unfinished").size() == 1);
  answer_of({"import", newest / "00000.warc.gz", "--archive", root});
  CHECK(sitekeep({"cat", "http://127.0.0.77:8000/fares.html", "--archive", root}).out ==
        "<p>A ticket costs 12.\n");
  CHECK((read_bytes(newest / "00000.warc.gz") == warc));
}

TEST_CASE_METHOD(SmallSite, "a report of format 1 verifies, and is imported whole") {
  const auto report = fixture("format-1-report.zip").string();
  CHECK(answer_of({"verify", report, "--expect",
                   "cdf4bac2797024b9a016ce365a8310a40af4facc4078059aeda8746d2c011855"})["ok"] ==
        true);
  answer_of({"import", report, "--archive", root});
  CHECK(sitekeep({"cat", "/fares.html", "--archive", root}).out == "<p>A ticket costs 12.\n");
}

namespace {

/// What the first release with a ledger wrote: an archive with each kind of entry, its replica, a
/// report and an exhibit. These bytes are never made again either.
struct LedgerRelease : SmallSite {
  static constexpr auto kNewestEntry =
      "dd3428e9b6820446b225ef1cc7bd9031d1b5f73a1260710f91d141132567a3bf";
  static constexpr auto kNewestCapture =
      "17ab1f3dbbf919bdc2c93bb5bc5859cc690e5640df1c6b793321bd094a718997";

  LedgerRelease() {
    REQUIRE(run_process({"tar", "-xzf", fixture("format-1-ledger.tar.gz"), "-C", dir.path()})
                .exit_code == 0);
    root = dir / "archive";
  }

  void check_records() {
    CHECK(verify(0, {"--expect", kNewestEntry})["removed"].size() == 3);
    const auto version = [&](const char* path) {
      return sitekeep({"cat", path, "--capture", "20261230T002325Z", "--archive", root}).out;
    };
    CHECK(version("/fares.html") == "<p>A ticket costs 12.\n");
    CHECK(version("/team.html") == "<p>Ask [erased] at the desk.\n");
    CHECK(version("/fares.docx") == read_bytes(fixture("documents/fares.docx")));
    CHECK(version("/old.html").empty());
  }
};

}  // namespace

TEST_CASE_METHOD(LedgerRelease, "an archive of format 1 with a ledger is read whole, and goes on") {
  check_records();
  std::vector<std::string> actions;
  for (const auto log = answer_of({"log", "--archive", root}); const auto& entry : log["entries"])
    actions.push_back(entry["action"]);
  CHECK(actions == std::vector<std::string>{"review", "retain", "erase", "erase", "hold", "expire",
                                            "failed_run"});
  CHECK(answer_of({"search", "ticket", "--archive", root})["hits"].size() == 1);
  CHECK(answer_of({"report", "--archive", root})["capture_digest"] == kNewestCapture);
  CHECK_THAT(answer_of({"erase", "/fares.html", "--despite-retention", "--without-replica", "--yes",
                        "--reason", "A test", "--archive", root},
                       1)["error"],
             Catch::Contains("case-1"));

  capture({"--new-scope", "--exclude", "127.0.0.77"});
  answer_of({"replicate", "--to", dir / "replica", "--archive", root});
  CHECK(answer_of({"verify", dir / "replica", "--expect", kNewestEntry})["captures"] == 4);
}

TEST_CASE_METHOD(LedgerRelease, "a replica of format 1 with a ledger is restored whole") {
  root = dir / "restored";
  answer_of({"restore", "--from", dir / "replica", "--archive", root});
  check_records();
}

TEST_CASE_METHOD(LedgerRelease, "a report and an exhibit of format 1 with a ledger verify") {
  CHECK(answer_of({"verify", dir / "report.zip", "--expect", kNewestCapture})["ok"] == true);
  CHECK(answer_of({"verify", dir / "exhibit.zip"})["ok"] == true);
}

}  // namespace sitekeep::test
