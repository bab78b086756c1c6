#include "storage/writer/writer.hpp"
#include "tests/report/send/sender.hpp"
#include "tests/support/built_once.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {

TEST_CASE("status shows the last capture, its changes and gaps, and undelivered reports") {
  Sender site;
  CHECK(answer_of({"status", site.root})["sites"][0]["destinations"] == 0);
  site.deliver(site.dir / "out");
  site.server.serve("/fares", "<p>A ticket costs 12. <a href=closed>More</a>");
  site.server.serve("/closed", Reply{403});
  const std::filesystem::path second = site.capture({}, 3)["report"].get<std::string>();
  create_directories(site.root / "captures/29990101T000000Z");  // Unfinished.

  const storage::Writer running{storage::Archive{site.root}, "capture"};
  const auto sites = answer_of({"status", site.dir.path(), site.root})["sites"];
  REQUIRE(sites.size() == 1);
  CHECK(sites[0]["capture_id"] == site.ids[1]);
  CHECK(sites[0]["changes"]["changed"] == 1);
  CHECK(sites[0]["gaps"] == 1);
  CHECK(sites[0]["undelivered"] == 1);
  CHECK(sites[0]["dead_letters"] == 0);
  CHECK(sites[0]["lagging"] == Texts{site.dir / "out"});
  CHECK_THAT(
      sitekeep({"status"}, {.cwd = site.dir.path()}).out,
      Catch::Matches(
          R"(State.*\nrunning +\S+Z +\d+ min +\d +1 +1  my archive.*\n  It takes.*\n.*/out lacks.*\n)"
          R"(The disk.*\n1 site.*\n)"));

  write_bytes(site.dir / "out" / second.filename(), "theirs");
  site.deliver(site.dir / "out", 3);
  CHECK(answer_of({"status", "--archive", site.root})["sites"][0]["dead_letters"] == 1);
}

TEST_CASE_METHOD(SmallSite, "a capture under a wrong clock is not the last for status") {
  const std::string shift = GENERATE("+365d", "+2h", "-365d", "+3650d");
  if (GENERATE(false, true)) capture();
  answer_of({"capture", server.url(), "--archive", root}, 0, with_clock(shift));
  capture();
  const auto site = answer_of({"status", root})["sites"][0];
  CHECK(site["capture_id"] == ids.back());
  CHECK(site["state"] == "ok");
}

TEST_CASE_METHOD(SmallSite, "status says that the last capture is dated in the future") {
  answer_of({"capture", server.url(), "--archive", root}, 0, with_clock("+365d"));
  CHECK_THAT(sitekeep({"status", root}).out, Catch::Contains("dated in the future"));
}

TEST_CASE_METHOD(SmallSite, "status does not say ok for a capture that a limit cut off") {
  auto limit = GENERATE(Texts{"--max-urls", "1"}, Texts{"--max-depth", "0"},
                        Texts{"--max-size", "100"}, Texts{"--max-time", "1", "--delay", "2"});
  server.serve("/fares", std::string(200, 'a'));
  if (GENERATE(false, true)) capture();
  server.serve("/fares", std::string(200, 'b'));
  limit.insert(limit.begin(), {"capture", server.url(), "--archive", root});
  const auto result = sitekeep(limit);
  INFO(limit[4] << result.out << result.err);
  REQUIRE((result.exit_code == 0 || result.exit_code == 3));
  CHECK(answer_of({"status", root})["sites"][0]["state"] != "ok");
}

TEST_CASE_METHOD(SmallSite, "status does not say ok after a capture was killed") {
  capture();
  server.clear_log();
  server.handle_raw("/", [](const Request&, Connection& connection) { connection.stall(); });
  auto running = start_sitekeep({"capture", server.url(), "--archive", root}, with_clock("+1h"));
  while (server.count("/") == 0 && running.running())
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  running.signal(SIGKILL);
  running.wait();
  CHECK(answer_of({"status", root})["sites"][0]["state"] == "incomplete");
}

TEST_CASE_METHOD(SmallSite, "status --notify tells of a damaged archive, and of a missing one") {
  FixtureServer hook;
  hook.serve("/", "ok");
  capture();
  damage_record("/fares");
  static_cast<void>(sitekeep({"verify", root, "--record"}));

  answer_of({"status", root, "--notify", hook.url()}, 3);
  answer_of({"status", dir / "unmounted", "--notify", hook.url()}, 2);

  REQUIRE(hook.requests().size() == 2);
  CHECK(nlohmann::json::parse(hook.requests()[0].body)["damaged"][0]["archive"] == root.string());
  CHECK_THAT(hook.requests()[1].body, Catch::Contains("unmounted"));
}

TEST_CASE("a folder of settings shows the sites that have never been captured") {
  const Sender site;
  const auto sites = site.dir / "sites";
  const auto url = "url = '" + site.server.url() + "'\n";
  write_bytes(sites / "a.toml", url + "archive = '" + site.root.string() + "'");
  write_bytes(sites / "b.toml", url + "archive = 'b'");
  write_bytes(sites / "c.toml", url + "to = 'out'");
  const auto rows = answer_of({"status", sites}, 3)["sites"];
  REQUIRE(rows.size() == 3);
  CHECK(rows[0]["overdue"] == false);
  CHECK(rows[1]["archive"] == (sites / "b").string());
  CHECK(rows[1]["overdue"] == true);
  CHECK(rows[1]["error"].is_null());
  CHECK_THAT(rows[2]["error"], Catch::Contains("did you mean deliver?"));
}

namespace {

/// A folder of archives: "a…" is fresh, "b" old, "c" empty and "d" damaged. "notes" is no archive.
struct ArchivesInEachState : Sender {
  ArchivesInEachState() {
    copy_as("a \"fresh\" \\ one\n");
    auto info = nlohmann::json::parse(read_bytes(copy_as("b")));
    info["started_at"] = "2001-09-09T01:46:40Z";
    write_bytes(sites / "b/captures" / ids[0] / "capture.json", info.dump());
    remove(copy_as("c"));
    write_bytes(copy_as("d"), "{");
    create_directories(sites / "notes");
  }

  /// Returns the copy's capture.json.
  std::filesystem::path copy_as(const std::string& copy_name) const {
    create_directories(sites / copy_name);
    copy(root, sites / copy_name, std::filesystem::copy_options::recursive);
    return sites / copy_name / "captures" / ids[0] / "capture.json";
  }

  std::filesystem::path sites = dir / "sites";
};

}  // namespace

TEST_CASE("an old, empty, damaged or missing archive is overdue, and hides no other") {
  const auto& sites = built_once<ArchivesInEachState>().sites;
  const auto answer = answer_of({"status", sites, sites / "e"}, 3);
  REQUIRE(answer["sites"].size() == 5);
  CHECK(answer["overdue"] == 4);
  CHECK(answer["sites"][0]["overdue"] == false);
  CHECK(answer["sites"][2]["capture_id"].is_null());
  CHECK_THAT(answer["sites"][3]["error"], Catch::Contains("damaged"));
  CHECK_THAT(answer["sites"][4]["error"], Catch::Contains("cannot be opened"));
}

TEST_CASE("--overdue-after sets the age at which an archive is overdue") {
  const auto& sites = built_once<ArchivesInEachState>().sites;
  CHECK(answer_of({"status", sites / "b", "--overdue-after", "30000d"})["overdue"] == 0);
}

TEST_CASE("status refuses a folder that holds no archive") {
  const auto& sites = built_once<ArchivesInEachState>().sites;
  CHECK(answer_of({"status", sites / "notes"}, 2).contains("error"));
}

TEST_CASE("the metrics tell an old archive from an empty and a damaged one") {
  const auto& sites = built_once<ArchivesInEachState>().sites;
  const auto metrics = sitekeep({"status", sites, "--prometheus"});
  CHECK(metrics.exit_code == 3);
  const auto label = "{archive=\"" + sites.string();
  CHECK_THAT(metrics.out, Catch::Contains("_timestamp_seconds" + label + "/b\"} 1000000000\n") &&
                              Catch::Contains("sitekeep_unreadable" + label + "/d\"} 1\n") &&
                              !Catch::Contains("_age_seconds" + label + "/c\"}"));
}

TEST_CASE("Prometheus's own parser reads the metrics, whatever an archive is called") {
  if (run_process({"/usr/bin/python3", "-c", "import prometheus_client"}).exit_code != 0) {
    SKIP("Prometheus's Python client is not installed");
  }
  const auto& sites = built_once<ArchivesInEachState>().sites;
  const auto metrics = sitekeep({"status", sites, "--prometheus"});
  const auto parsed =
      run_process({"/usr/bin/python3", "-c",
                   "import sys, prometheus_client.parser as p\n"
                   "print([s.value for f in p.text_string_to_metric_families(sys.stdin.read())\n"
                   "  for s in f.samples if s.name == 'sitekeep_overdue'])"},
                  {.input = metrics.out});
  CHECK(nlohmann::json::parse(parsed.out) == std::vector{0, 1, 1, 1});
}

}  // namespace sitekeep::test
