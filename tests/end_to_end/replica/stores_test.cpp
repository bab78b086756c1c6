// What a replica must do in every kind of store.

#include "tests/end_to_end/replica/replicated_site.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

namespace {

/// Two nights with different fees. The first capture replicates by itself, and `replicate` sends
/// the second.
struct TwiceReplicated : ReplicatedSite {
  explicit TwiceReplicated(const std::string& kind) : ReplicatedSite{kind} {
    if (!place) return;
    capture(place->with_access({"--replicate", place->address}));
    after_first_night = replicate();
    page("/fees", "Second fee");
    capture();
    after_second_night = replicate();
  }

  void erase_and_expire() const {
    decide({"erase", "/kim"});
    replicate();
    decide({"expire", "--before", "2999"});
    replicate();
  }

  Json after_first_night;
  Json after_second_night;
};

}  // namespace

TEST_CASE("a replica gets each capture once, from capture or from replicate") {
  const TwiceReplicated site{GENERATE("folder", "sftp", "s3")};
  if (!site.place) SKIP("its server is not installed");
  CAPTURE(site.place->address);
  CHECK(site.after_first_night.at("sent") == 0);
  CHECK(site.after_second_night.at("outcome") == "replicated");
}

TEST_CASE("a replica takes no damage from its archive, and mends it") {
  const TwiceReplicated site{GENERATE("folder", "sftp", "s3")};
  if (!site.place) SKIP("its server is not installed");
  CAPTURE(site.place->address);
  const auto sound = site.record();
  flip_a_bit(site.archive / site.warc(1));
  flip_a_bit(site.archive / "captures" / site.ids[0] / "capture.json");
  remove(site.archive / "captures" / site.ids[1] / "manifest.jsonl");
  site.replicate({}, 3);
  site.ask({"verify", "--repair"}, 1);
  site.repair();
  CHECK((site.record() == sound));
  CHECK(site.status().at("verified_at").is_string());
}

TEST_CASE("a replica follows an erasure and an expiry, as reading it back confirms") {
  const TwiceReplicated site{GENERATE("folder", "sftp", "s3")};
  if (!site.place) SKIP("its server is not installed");
  CAPTURE(site.place->address);
  site.erase_and_expire();
  CHECK(site.is_mirrored());
  CHECK(site.replicate({"--check"}).at("outcome") == "nothing_to_send");
  CHECK(site.status().at("replicas").at(0).at("read_back_at").is_string());
  if (site.place->minio) {
    auto versions = site.place->names_of("Version");
    std::erase(versions, "replica.json");
    CHECK(versions.size() == site.record().size());
  }
}

TEST_CASE("a lost archive is restored without what was removed, and goes on") {
  TwiceReplicated site{GENERATE("folder", "sftp", "s3")};
  if (!site.place) SKIP("its server is not installed");
  CAPTURE(site.place->address);
  site.erase_and_expire();
  const auto record = site.record();
  const auto latest = read_tree(site.archive / "pages");
  remove_all(site.archive);
  site.restore();
  CHECK((site.record() == record));
  CHECK((read_tree(site.archive / "pages") == latest));
  CHECK(site.holds("Second fee"));
  for (const auto* text : {"Secret", "First fee"}) CHECK_FALSE(site.holds(text));
  site.capture();
  site.check_whole();
  site.replicate();
}

TEST_CASE("what was left in a replica goes with the content that it holds") {
  ReplicatedSite site{GENERATE("folder", "sftp", "s3")};
  if (!site.place) SKIP("its server is not installed");
  const Words removal = GENERATE(Words{"erase", "/kim"}, Words{"expire", "--before", "2999"});
  CAPTURE(site.place->address, removal);
  site.capture();
  const auto report = *read_tree(site.archive / "reports").begin();
  const auto warc = read_bytes(site.archive / site.warc(0));
  site.capture();
  site.replicate();
  site.decide(removal);
  // An earlier release has followed the entry, and has overlooked these.
  if (GENERATE(false, true)) {
    site.replicate();
    site.age_index();
  }
  for (const auto& name :
       {report.first, std::string{"for the board.zip"}, "." + report.first + ".part"})
    site.place->write("reports/" + name, report.second);
  site.place->write("captures/" + site.ids[0] + "/.00000.warc.gz.0a1b2c3d.part", warc);
  site.place->write("captures/entry-000009/00000.warc.gz", warc);

  site.replicate();
  CHECK(site.is_mirrored());
}

TEST_CASE("someone else's files in a replica stay, and an erasure names them") {
  ReplicatedSite site;
  site.capture();
  site.replicate();
  const Words theirs{"delivered.zip", "reports/minutes.zip", "tmp/notes.txt"};
  for (const auto& name : theirs) site.place->write(name, "theirs");
  site.decide({"erase", "/kim"});
  const auto notes = site.replicate().at("notes").dump();
  for (const auto& name : theirs) {
    CHECK(site.place->files().at(name) == "theirs");
    CHECK_THAT(notes, Contains(name));
  }
}

TEST_CASE("a kill at any write leaves a replica that is known as one, and no expired content") {
  ReplicatedSite site;
  site.capture({"--report", "never"});
  site.page("/kim", "Public");
  site.capture({"--report", "never"});
  const auto& replica = site.place->folder;
  const auto expired = site.dir / "expired";
  copy(site.archive, expired, std::filesystem::copy_options::recursive);
  REQUIRE(
      sitekeep({"expire", "--before", "2999", "--yes", "--reason", "A test", "--archive", expired})
          .exit_code == 0);
  for (std::size_t at = 1;; ++at) {
    CAPTURE(at);
    remove_all(replica);
    for (const auto& root : {site.archive, expired}) remove_all(root / "replicas");
    const auto killed =
        site.run({"replicate", "--to", replica},
                 with_fault({replica, at, Fault::Effect::tear, false, "write,rename"}));
    if (killed.signal == 0) break;
    if (exists(replica / "captures")) CHECK(exists(replica / "replica.json"));
    REQUIRE(sitekeep({"replicate", "--to", replica, "--archive", expired}).exit_code == 0);
    CHECK((read_tree(replica / "captures") == read_tree(expired / "captures")));
  }
  CHECK(exists(replica / site.warc(1)));
}

TEST_CASE("a replica in a folder is an archive to read, and is mended by a check") {
  ReplicatedSite site;
  site.capture();
  site.replicate();
  const auto& replica = site.place->folder;
  CHECK(sitekeep({"cat", "/fees", "--archive", replica}).out == "First fee");
  CHECK(sitekeep({"verify", replica}).exit_code == 0);
  flip_a_bit(replica / site.warc(0));
  CHECK(sitekeep({"verify", replica}).exit_code == 1);
  CHECK(site.replicate({"--check"}).at("mended") == Words{site.warc(0)});
  CHECK(site.is_mirrored());
}

TEST_CASE("a lost WARC returns from a replica that has not seen its erasures") {
  ReplicatedSite site;
  site.page("/board", "<p>Ann Lee chairs the board");
  site.capture();
  auto warc = site.warc(0);
  if (GENERATE(false, true)) {  // The records have moved to a kept folder.
    site.capture();
    site.decide({"expire", "--before", "2999"});
    warc = "captures/entry-000001/00000.warc.gz";
  }
  site.replicate();
  site.decide({"erase", "/kim"});
  if (GENERATE(false, true)) site.decide({"erase", "--containing", "Ann Lee"});
  const auto sound = site.record();
  remove(site.archive / warc);

  CHECK(site.repair().at("lost").empty());
  CHECK((site.record() == sound));
  CHECK_FALSE(site.holds("Secret"));
}

TEST_CASE("a replica is restored although its index is lost or out of date") {
  ReplicatedSite site;
  site.capture();
  site.replicate();
  const auto stale = site.place->files().at("replica.json");
  site.capture();
  site.decide({"erase", "/kim"});
  site.decide({"hold", "case-1"});
  site.replicate();
  SECTION("lost") { remove(site.place->folder / "replica.json"); }
  SECTION("damaged") { site.place->write("replica.json", "{"); }
  SECTION("out of date") { site.place->write("replica.json", stale); }
  const auto record = site.record();
  remove_all(site.archive);
  site.restore();
  CHECK((site.record() == record));
}

}  // namespace sitekeep::test
