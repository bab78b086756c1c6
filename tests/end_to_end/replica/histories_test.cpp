// Two histories are never merged, and damage never spreads.

#include "tests/end_to_end/replica/replicated_site.hpp"

namespace sitekeep::test {
namespace {

void copy_folder(const std::filesystem::path& from, const std::filesystem::path& to) {
  using Options = std::filesystem::copy_options;
  copy(from, to, Options::recursive | Options::skip_existing);
}

/// A capture in another second, so that it has another id than any before it.
void capture_later(ReplicatedSite& site) {
  site.process = with_clock("+1h");
  site.capture();
  site.process = {};
}

}  // namespace

TEST_CASE("restore refuses an archive that has gone on without the replica's history") {
  ReplicatedSite site;
  site.capture();
  const auto backup = site.dir / "backup";
  copy_folder(site.archive, backup);
  site.capture();
  site.decide({"hold", "case-1"});
  site.replicate();
  const auto record = site.record();
  const auto replica = site.place->files();
  remove_all(site.archive);

  SECTION("a capture on the new disk") { capture_later(site); }
  SECTION("a failed run on the new disk") {
    site.server.stop();
    site.ask({"capture", site.server.url(), "--attempts", "1"}, 75);
  }
  SECTION("a capture on an old backup") {
    copy_folder(backup, site.archive);
    capture_later(site);
  }
  SECTION("an entry on an old backup") {
    copy_folder(backup, site.archive);
    site.decide({"hold", "case-2"});
  }
  const auto stray = site.record();
  site.replicate({}, 3);
  CHECK((site.place->files() == replica));
  CHECK(Json::parse(site.run({"status", "--json"}).out)["sites"][0].at("state") != "ok");
  CHECK_THAT(site.restore(1).at("error"), Contains("never merged"));
  site.repair(1);
  CHECK((site.record() == stray));

  rename(site.archive, site.dir / "stray");
  site.restore();
  CHECK((site.record() == record));
}

TEST_CASE("restore refuses a backup from before a removal, which still holds what was removed") {
  ReplicatedSite site;
  site.capture();
  site.capture();
  const auto backup = site.dir / "backup";
  copy_folder(site.archive, backup);
  site.decide(GENERATE(Words{"erase", "/kim"}, Words{"erase", "--containing", "Secret"},
                       Words{"expire", "--before", "2999"}));
  site.replicate();
  remove_all(site.archive);
  copy_folder(backup, site.archive);
  const auto before = site.record();
  CHECK_THAT(site.restore(1).at("error"), Contains("before the removal"));
  CHECK((site.record() == before));
}

TEST_CASE("a restored archive knows its replica, and when that falls behind") {
  ReplicatedSite site;
  site.capture();
  site.decide({"hold", "case-1"});
  site.replicate();
  remove_all(site.archive);
  site.restore();
  CHECK(site.status().at("state") == "ok");
  site.decide({"hold", "case-2"});
  CHECK_THAT(sitekeep({"status", site.settings()}).out, Contains("BEHIND"));
}

TEST_CASE("an old backup is brought up to date from the replica") {
  ReplicatedSite site;
  site.capture();
  copy_folder(site.archive, site.dir / "backup");
  site.capture();
  site.decide({"hold", "case-1"});
  site.replicate();
  remove_all(site.archive);
  rename(site.dir / "backup", site.archive);
  CHECK_THAT(site.replicate({}, 3).dump(), Contains("has lost"));
  site.restore();
  CHECK(site.is_mirrored());
}

TEST_CASE("the replica of another archive is refused") {
  ReplicatedSite site;
  site.capture();
  site.replicate();
  KeptSite other;
  other.page("/a", "A");
  other.capture();
  CHECK_THAT(other.ask({"replicate", "--to", site.place->address}, 3).dump(),
             Contains("another archive"));
  CHECK_THAT(other.ask({"restore", "--from", site.place->address}, 1).dump(),
             Contains("another archive"));
  CHECK_THAT(other.ask({"replicate", "--to", site.archive}, 3).dump(), Contains("not a replica"));
  CHECK(site.is_mirrored());
}

TEST_CASE("a lost capture and a damaged newest entry return from the replica") {
  ReplicatedSite site;
  site.capture();
  site.capture();
  site.decide({"hold", "case-1"});
  site.replicate();
  SECTION("the capture") { remove_all(site.archive / "captures" / site.ids[1]); }
  SECTION("the entry") {
    auto entry = read_bytes(site.archive / "ledger/000001.json");
    write_bytes(site.archive / "ledger/000001.json",
                entry.replace(entry.find("case-1"), 6, "case-3"));
  }
  const auto replica = site.place->files();
  site.replicate({}, 3);
  site.repair();
  CHECK((site.place->files() == replica));
  CHECK(site.is_mirrored());
}

TEST_CASE("nothing is sent from an archive that is known to be damaged") {
  ReplicatedSite site;
  site.capture();
  site.replicate();
  site.capture();
  const auto replica = site.place->files();
  SECTION("its last verify has failed") {
    flip_a_bit(site.archive / site.warc(0));
    site.ask({"verify"}, 1);
  }
  SECTION("two histories were merged in it") {
    ReplicatedSite other;
    capture_later(other);
    copy_folder(other.archive / "captures", site.archive / "captures");
  }
  SECTION("its ledger is damaged") {
    site.decide({"hold", "case-1"});
    write_bytes(site.archive / "ledger/000001.json", "{");
  }
  CHECK_THAT(site.replicate({}, 3).at("problems").dump(), Contains("nothing is sent"));
  CHECK((site.place->files() == replica));
  CHECK_THAT(site.ask({"deliver", "--to", site.dir / "out"}, 1).at("error"),
             Contains("nothing is sent"));
  CHECK_FALSE(exists(site.dir / "out"));
  CHECK(site.status(3).at("state") == "damaged");
}

TEST_CASE("one damaged file stops a replication before its first byte") {
  ReplicatedSite site;
  site.capture();
  site.capture();
  flip_a_bit(site.archive / site.warc(1));
  CHECK_THAT(site.replicate({}, 3).at("problems").dump(), Contains(site.warc(1)));
  CHECK(site.place->files().empty());
  CHECK(site.status().at("state") == "behind");
}

TEST_CASE("a verify that passes lets the archive be sent again") {
  ReplicatedSite site;
  site.capture();
  flip_a_bit(site.archive / site.warc(0));
  site.ask({"verify"}, 1);
  flip_a_bit(site.archive / site.warc(0));
  site.replicate({}, 3);
  site.ask({"verify"});
  site.replicate();
  CHECK(site.status().at("state") == "ok");
}

TEST_CASE("no command but replicate writes into a replica") {
  ReplicatedSite site;
  site.capture();
  site.page("/fees", "Second fee");
  site.capture();
  site.replicate();
  const std::string replica = site.place->folder;
  for (auto words :
       std::vector<Words>{{"review", "/fees", "--as", "approved"},
                          {"hold", "case-1", "--reason", "A test"},
                          {"retain", "--for", "7y", "--reason", "A test"},
                          {"erase", "/kim", "--yes", "--reason", "A test"},
                          {"expire", "--before", "2999", "--yes", "--reason", "A test"},
                          {"capture", site.server.url()},
                          {"import", site.archive / site.warc(0)},
                          {"report"},
                          {"report", "--output", replica + "/mine.zip"},
                          {"exhibit", "/fees", "--output", replica + "/exhibit.zip"},
                          {"verify", "--repair"},
                          {"verify", "--record"},
                          {"restore", "--from", site.archive},
                          {"deliver", "--to", site.dir / "out"}}) {
    words.insert(words.end(), {"--archive", replica});
    const auto result = sitekeep(words);
    CAPTURE(words, result.err);
    CHECK_THAT(result.err, Contains("is a replica"));
    CHECK(site.is_mirrored());
  }
  for (const auto& words :
       std::vector<Words>{{"capture", site.server.url(), "--archive", replica + "/sub/new"},
                          {"import", site.archive / site.warc(0), "--archive", replica + "/sub"},
                          {"report", "--archive", site.archive, "--output", replica + "/mine.zip"},
                          {"exhibit", "/fees", "--archive", site.archive, "--output",
                           replica + "/captures/mine.zip"}}) {
    CAPTURE(words);
    CHECK_THAT(sitekeep(words).err, Contains("is a replica"));
    CHECK(site.is_mirrored());
  }
  for (const auto& words : {Words{"search", "fee"}, Words{"diff"}, Words{"erase", "/kim"},
                            Words{"report", "--output", site.dir / "outside.zip"}}) {
    CAPTURE(words);
    sitekeep(words, {.cwd = replica});
    CHECK(site.is_mirrored());
  }
  CHECK(exists(site.dir / "outside.zip"));
}

TEST_CASE("a replica with an entry of its own is left as it is, until that is moved out") {
  ReplicatedSite site;
  site.capture();
  site.replicate();
  const auto twin = site.dir / "twin";
  copy_folder(site.archive, twin);
  REQUIRE(sitekeep({"hold", "theirs", "--reason", "A test", "--archive", twin}).exit_code == 0);
  if (GENERATE(false, true)) {  // It stands in place of one that the index lists.
    site.decide({"retain", "--for", "1d"});
    site.replicate();
  }
  site.place->write("ledger/000001.json", read_bytes(twin / "ledger/000001.json"));
  const auto replica = site.place->files();
  site.decide({"erase", "/kim", "--despite-retention"});
  const auto record = site.record();

  CHECK_THAT(site.replicate({}, 3).at("problems").dump(),
             Contains("ledger/000001.json") && Contains("move those files out"));
  CHECK((site.place->files() == replica));
  site.repair();
  CHECK((site.record() == record));

  remove(site.place->folder / "ledger/000001.json");
  site.replicate({"--check"});
  CHECK(site.is_mirrored());
}

}  // namespace sitekeep::test
