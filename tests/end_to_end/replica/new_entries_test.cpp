#include "tests/end_to_end/reading/served_room.hpp"
#include "tests/end_to_end/replica/replicated_site.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

TEST_CASE("with a replica in the settings, each new entry is sent at once") {
  ReplicatedSite site;
  const auto settings = site.settings();
  site.capture({"--config", settings});
  site.page("/fees", "Second fee");
  site.capture({"--config", settings});
  std::size_t entries = 0;
  for (auto words : std::vector<Words>{{"review", "/fees", "--as", "approved"},
                                       {"erase", "/kim"},
                                       {"expire", "--before", "2999"},
                                       {"retain", "--for", "7y"},
                                       {"hold", "case-1"}}) {
    CAPTURE(words);
    words.insert(words.end(), {"--config", settings});
    site.decide(words);
    CHECK(read_tree(site.place->folder / "ledger").size() == ++entries);
    CHECK(site.is_mirrored());
  }
  site.server.stop();
  site.ask({"capture", "--config", settings}, 75);
  CHECK(read_tree(site.place->folder / "ledger").size() == entries + 1);

  remove_all(site.archive);
  site.restore();
  CHECK(site.status().at("holds") == Words{"case-1"});
}

TEST_CASE("a review in the reading room is sent at once") {
  ReplicatedSite site;
  site.capture();
  site.page("/fees", "Second fee");
  site.capture({"--config", site.settings()});
  const ServedRoom room{{site.dir.path()}};
  const auto answer =
      room.get("/archive/review",
               {"-H", "Origin: " + room.origin, "--data-urlencode",
                "url=" + site.server.url("/fees"), "--data", "as=approved&capture=" + site.ids[1]});
  INFO(answer.body);
  REQUIRE(answer.status == 303);
  const auto entry = site.place->folder / "ledger/000001.json";
  for (int tries = 0; tries < 6000 && !exists(entry); ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  CHECK(read_bytes(entry) == read_bytes(site.archive / "ledger/000001.json"));
}

TEST_CASE("status shows a replica that is behind") {
  ReplicatedSite site;
  site.capture({"--config", site.settings()});
  CHECK(site.status().at("state") == "ok");
  SECTION("by a capture") { site.capture(); }
  SECTION("by an entry that was made without the settings") {
    CHECK_THAT(site.run({"hold", "case-1", "--reason", "A test"}).err,
               Contains("does not have this entry"));
  }
  SECTION("by an entry that was made while it was down") {
    rename(site.place->folder, site.dir / "unmounted");
    site.decide({"hold", "case-1", "--config", site.settings()}, 3);
    rename(site.dir / "unmounted", site.place->folder);
    CHECK(site.status().at("holds") == Words{"case-1"});
  }
  CHECK(site.status().at("replicas").at(0).at("behind") == true);
  CHECK_THAT(site.run({"status"}).out, Contains("BEHIND"));
  site.replicate();
  CHECK(site.status().at("state") == "ok");
}

TEST_CASE("retain-for with a replica in a folder warns each night, until a period is set") {
  ReplicatedSite site;
  const auto settings =
      site.settings(GENERATE("retain-for = '7y'", "retain-for = '7y'\ndeliver = 'out'"));
  const auto warnings = [&] {
    return site.ask({"capture", "--config", settings}).at("warnings").dump();
  };
  for (int night = 0; night < 2; ++night)
    CHECK_THAT(warnings(), Contains("sitekeep retain --for '7 years'"));
  CHECK(site.is_mirrored());
  site.decide({"retain", "--for", "7 years"});
  CHECK(warnings() == "[]");
}

TEST_CASE("replicate says that a folder is not locked, also when a period is set") {
  ReplicatedSite site;
  const auto settings = site.settings("retain-for = '7y'");
  site.ask({"capture", "--config", settings});
  site.decide({"retain", "--for", "7 years"});
  CHECK_THAT(site.ask({"replicate", "--config", settings}).at("notes").dump(),
             Contains("files are not locked"));
}

TEST_CASE("--retain-for says that a replica is not locked, unless it is on S3") {
  ReplicatedSite site{GENERATE("folder", "sftp", "s3")};
  if (!site.place) SKIP("its server is not installed");
  CAPTURE(site.place->address);
  site.capture();
  site.decide({"retain", "--for", "7 years"});
  const auto notes = site.replicate({"--retain-for", "7y"}).at("notes").dump();
  CAPTURE(notes);
  CHECK((notes.find("files are not locked") == std::string::npos) ==
        (site.place->minio != nullptr));
}

TEST_CASE("reading a folder back says that it is not locked, though there is nothing to send") {
  ReplicatedSite site;
  site.capture();
  site.decide({"retain", "--for", "7 years"});
  site.replicate();
  const auto answer = site.replicate({"--check", "--retain-for", "7y"});
  CHECK(answer.at("outcome") == "nothing_to_send");
  CHECK_THAT(answer.at("notes").dump(), Contains("files are not locked"));
}

TEST_CASE("replicate says nothing about locks when none is asked for") {
  ReplicatedSite site;
  site.capture();
  site.decide({"retain", "--for", "7 years"});
  CHECK(site.replicate().at("notes").empty());
  CHECK(site.replicate({"--retain-for", "0"}).at("notes").empty());
}

}  // namespace sitekeep::test
