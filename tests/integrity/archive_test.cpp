#include <thread>

#include "storage/record/database.hpp"
#include "storage/writer/writer.hpp"
#include "tests/integrity/small_site.hpp"

namespace sitekeep::test {

namespace fs = std::filesystem;

TEST_CASE_METHOD(SmallSite, "a whole archive verifies untouched, whoever holds its lock") {
  capture();
  server.serve("/fares", "<p>A ticket costs 12.");
  const auto newest = capture();
  write_bytes(root / "pages/notes.txt", "mine");
  write_bytes(folder(0) / ".DS_Store", "");
  const storage::Writer lock{storage::Archive{root}, "test"};
  const auto before = read_tree(root);

  const auto answer =
      answer_of({"verify", "--archive", root, "--expect", newest["capture_digest"]});
  CHECK(answer["captures"] == 2);
  CHECK(answer["files"] == 3);
  CHECK(answer["foreign"] == Texts{"captures/" + ids[0] + "/.DS_Store", "pages/notes.txt"});
  CHECK_THAT(sitekeep({"verify", root}).out, Catch::Contains("OK: 2 captures"));
  CHECK_THAT(verify(75, {"--repair"})["error"], Catch::Contains("busy"));
  CHECK(read_tree(root) == before);
}

TEST_CASE_METHOD(SmallSite, "a flipped bit anywhere in a capture is found") {
  capture();
  for (const auto& [name, bytes] : read_tree(folder(0))) {
    for (std::size_t offset = 4; offset < bytes.size(); offset += bytes.size() / 7 + 1) {
      INFO(name << " at " << offset);
      flip_bit(folder(0) / name, offset);
      CHECK_THAT(problems_in(verify(1)), Catch::Predicate<Texts>([&](const Texts& problems) {
                   return problems.front().find("captures/" + ids[0]) != std::string::npos;
                 }));
      flip_bit(folder(0) / name, offset);
    }
  }
  CHECK(verify(0)["ok"] == true);
}

TEST_CASE_METHOD(SmallSite, "a damaged record names its URL, and the next capture fetches it") {
  capture();
  capture();
  damage_record("/fares");
  const auto record = read_tree(root / "captures");
  const auto answer = verify(1, {"--repair"});
  CHECK(problems_in(answer) == Texts{"changed captures/" + ids[0] + "/00000.warc.gz"});
  CHECK_THAT(answer["problems"][0]["message"], Catch::Contains(server.url("/fares")));
  REQUIRE(answer["lost"].size() == 1);
  CHECK(answer["lost"][0]["captures"] == ids);
  CHECK(answer["lost"][0]["copy"] == entry("/fares").path);
  CHECK(read_bytes(root / entry("/fares").path) == "<p>A ticket costs 10.");
  CHECK(read_tree(root / "captures") == record);

  const auto next = capture({"--report", "always"});
  CHECK(server.requests("/fares").back().header("If-None-Match").empty());
  CHECK_FALSE(entry("/fares", 2).original);
  CHECK(entry("/logo.png", 2).original);
  CHECK(answer_of({"verify", next["report"]})["ok"] == true);
}

TEST_CASE_METHOD(SmallSite, "repair restores files and sets the damaged ones aside") {
  capture();
  capture();
  const auto page = entry("/fares").path;
  const auto logo = entry("/logo.png").path;
  const auto assets = read_tree(root / "assets");
  write_bytes(root / page, "edited");
  fs::remove_all(root / "assets");
  CHECK(problems_in(verify(1)) == Texts{"missing " + logo, "changed " + page});

  SECTION("from sound records") {
    CHECK(verify(0, {"--repair"})["repaired"].size() == 2);
    CHECK(read_bytes(root / page) == "<p>A ticket costs 10.");
    CHECK(read_bytes(root / "set-aside" / page) == "edited");
    CHECK(verify(0)["repaired"].empty());
  }
  SECTION("and says what it cannot restore") {
    damage_record("/fares");
    const auto result = sitekeep({"verify", root, "--repair"});
    CHECK(result.exit_code == 1);
    CHECK_THAT(result.out,
               Catch::Contains("cannot be restored") && Catch::Contains("no other copy"));
    CHECK(read_bytes(root / page) == "edited");
  }
  CHECK(read_tree(root / "assets") == assets);
}

TEST_CASE_METHOD(SmallSite, "a missing or cut WARC lists the URLs that it cost") {
  capture();
  SECTION("missing") { fs::remove(folder(0) / "00000.warc.gz"); }
  SECTION("cut") { fs::resize_file(folder(0) / "00000.warc.gz", 20); }
  CHECK(verify(1)["lost"].size() == 3);
}

TEST_CASE_METHOD(SmallSite, "a damaged catalog is found and rebuilt") {
  capture();
  capture();
  const auto catalog = root / "catalog.sqlite";
  const auto change = [&](const char* sql) { storage::Database{catalog}.run_script(sql); };
  SECTION("missing") { fs::remove(catalog); }
  SECTION("empty") { write_bytes(catalog, ""); }
  SECTION("no database") { write_bytes(catalog, std::string(5000, 'x')); }
  SECTION("cut") { fs::resize_file(catalog, 9000); }
  SECTION("a wrong line") { change("UPDATE latest SET line = replace(line, 'Home', 'Hole')"); }
  SECTION("a wrong digest") { change("UPDATE captures SET digest = 'f' WHERE sequence = 1"); }
  const auto problems = problems_in(verify(1));
  REQUIRE(problems.size() == 1);
  CHECK_THAT(problems[0], Catch::EndsWith(" catalog.sqlite"));
  CHECK(verify(0, {"--repair"})["repaired"].size() == 1);
  CHECK(capture()["counts"]["not_modified"] == 3);
  CHECK(verify(0)["captures"] == 3);
}

TEST_CASE_METHOD(SmallSite, "the chain shows an edited or removed capture") {
  for (int night = 0; night < 3; ++night) capture();
  const bool has_catalog = GENERATE(true, false);
  if (!has_catalog) fs::remove(root / "catalog.sqlite");
  const auto middle = "captures/" + ids[1];
  std::string problem;
  SECTION("edited") {
    replace_in(folder(1) / "capture.json", "\"gaps\": 0", "\"gaps\": 1");
    problem = "changed " + middle + "/capture.json";
  }
  SECTION("without its capture.json") {
    fs::remove(folder(1) / "capture.json");
    problem = "missing " + middle + "/capture.json";
  }
  SECTION("removed") {
    fs::remove_all(folder(1));
    problem = has_catalog ? "missing " + middle : "missing captures";
  }
  CHECK(problems_in(verify(1, {"--repair"})) == Texts{problem});
  CHECK(problems_in(verify(1)) == Texts{problem});
}

TEST_CASE_METHOD(SmallSite, "the removal of the newest capture is not repaired away") {
  capture();
  server.serve("/fares", "<p>A ticket costs 12.");
  const std::string digest = capture()["capture_digest"];
  fs::remove_all(folder(1));
  const Texts removed{"missing captures/" + ids[1]};

  SECTION("its last copies stay, and the next capture takes the gap into the chain") {
    CHECK(problems_in(verify(1, {"--repair"})) == removed);
    CHECK(read_bytes(root / entry("/fares").path) == "<p>A ticket costs 12.");
    capture();
    fs::remove(root / "catalog.sqlite");
    CHECK(problems_in(verify(1, {"--repair"})) == Texts{"missing captures"});
  }
  SECTION("a rebuilt catalog still remembers it") {
    storage::Database{root / "catalog.sqlite"}.run_script(
        "UPDATE latest SET absence = 'x' WHERE url LIKE '%png'");
    CHECK(verify(1, {"--repair"})["repaired"].size() == 1);
    CHECK_THAT(problems_in(verify(1)), Catch::Contains(removed));
  }
  SECTION("without the catalog, only the digest tells") {
    fs::remove(root / "catalog.sqlite");
    CHECK(problems_in(verify(1, {"--repair", "--expect", digest})) == Texts{"unexpected captures"});
    CHECK(read_bytes(root / "set-aside" / entry("/fares").path) == "<p>A ticket costs 12.");
  }
}

TEST_CASE_METHOD(SmallSite, "a running or killed capture is not damage") {
  capture();
  server.serve("/fares", "<p>A ticket costs 12. <a href=slow>More</a>");
  server.serve("/logo.png", "GIF89a logo", "image/gif");
  server.handle_raw("/slow", [](const Request&, Connection& connection) { connection.stall(); });
  auto running = start_sitekeep({"capture", server.url(), "--archive", root});
  const auto page = root / entry("/fares").path;
  while (running.running() && read_bytes(page).find("12") == std::string::npos) {
    std::this_thread::sleep_for(std::chrono::milliseconds{20});
  }
  CHECK(verify(0)["unfinished"].size() == 1);
  running.signal(SIGKILL);
  running.wait();
  CHECK(verify(0)["foreign"].empty());
  CHECK(verify(0, {"--repair"})["repaired"].empty());
  CHECK_THAT(read_bytes(page), Catch::Contains("12"));
}

TEST_CASE_METHOD(SmallSite, "a copied archive works without the original") {
  capture();
  fs::copy(root, dir / "copy", fs::copy_options::recursive);
  fs::remove_all(std::exchange(root, dir / "copy"));
  const auto next = capture({"--report", "always"});
  CHECK(next["counts"]["not_modified"] == 3);
  CHECK(answer_of({"verify", next["report"]})["ok"] == true);
  CHECK(verify(0)["captures"] == 2);
}

TEST_CASE_METHOD(SmallSite, "every command refuses a newer format, and touches nothing") {
  capture();
  replace_in(folder(0) / "capture.json", "\"format\": 2", "\"format\": 4");
  const auto before = read_tree(root);
  for (auto command : {Texts{"capture", server.url()}, Texts{"report"}, Texts{"verify"},
                       Texts{"verify", "--repair"}, Texts{"list"}, Texts{"diff"},
                       Texts{"history", server.url()}, Texts{"cat", server.url()}}) {
    command.insert(command.end(), {"--archive", root});
    CHECK_THAT(answer_of(command, 1)["error"], Catch::Contains("newer sitekeep"));
    CHECK(read_tree(root) == before);
  }
}

}  // namespace sitekeep::test
