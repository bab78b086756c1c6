#include <set>

#include "tests/end_to_end/changes/watched_site.hpp"

namespace sitekeep::test {

using Catch::Contains;

TEST_CASE("a report holds the earlier versions, and verify checks them") {
  WatchedSite site;
  const auto long_path = "/" + std::string(200, 'x');
  site.page("/", links_to({long_path, "/gone"}));
  site.page(long_path, "Fare 10");
  site.page("/gone", "Last words");
  site.capture();
  site.page(long_path, "Fare 12");
  site.server.remove("/gone");
  site.capture({}, "always");

  const auto bag = site.unpack(site.summary["report"]);
  auto lines = site.lines("changes.jsonl");
  const std::string earlier = lines[long_path]["before"]["path"];
  CHECK(earlier.size() <= 140);
  CHECK(read_bytes(bag / "data" / earlier) == "Fare 10");
  CHECK(read_bytes(bag / "data" / lines["/gone"]["before"]["path"].get<std::string>()) ==
        "Last words");

  write_bytes(bag / "data" / earlier, "Fare 11");
  const auto resealed = run_process(
      {"sh", "-c",
       "for m in manifest tagmanifest; do cut -c 67- $m-sha256.txt | xargs -d '\\n' sha256sum >../m"
       " && mv ../m $m-sha256.txt; done; sha256sum --quiet -c manifest-sha256.txt"},
      {.cwd = bag});
  REQUIRE(resealed.exit_code == 0);
  const auto verdict = sitekeep({"verify", bag.string()});
  CHECK(verdict.exit_code == 1);
  CHECK_THAT(verdict.out, Contains(earlier) && Contains("changes.jsonl"));
}

TEST_CASE("a damaged earlier version stops neither capture nor report") {
  WatchedSite site;
  site.page("/", "Fare 10");
  site.capture();
  site.damage_record("/");
  const auto broken = site.run({"cat", "/"});
  CHECK(broken.exit_code == 1);
  CHECK(broken.out.empty());

  site.page("/", "Fare 12");
  CHECK(site.capture({}, "always") == Kinds{{"/", "changed"}});
  CHECK_THAT(site.summary["warnings"].dump(), Contains("earlier version"));
  CHECK_THAT(site.run({"diff"}).out, Contains("earlier version is damaged"));
  const auto verdict = sitekeep({"verify", site.summary["report"]});
  CHECK(verdict.exit_code == 0);
  CHECK_THAT(verdict.out, Contains("Left out") && Contains("data/before/"));
}

TEST_CASE("--report changed packs for a change or a new gap, and for nothing else") {
  WatchedSite site;
  const auto packs = [&] {
    site.capture({}, "changed");
    return !site.summary["report"].is_null();
  };
  site.page("/", links_to({"/a"}));
  site.page("/a", "one");
  CHECK(packs());
  site.page("/a", "<b>one</b>");
  CHECK(!packs());
  site.server.serve("/a", Reply{500});
  CHECK(packs());
  CHECK(!packs());
  site.page("/a", "two");
  CHECK(packs());
}

TEST_CASE("--keep-reports spares a report that is the last good copy") {
  WatchedSite site;
  site.page("/", "Hi");
  site.capture({}, "always");
  const std::filesystem::path zip = site.summary["report"].get<std::string>();
  site.damage_record("/");
  const auto result = sitekeep(site.capture_words({"--keep-reports", "1"}, "always"));
  CHECK_THAT(result.err, Contains("last good copy"));
  CHECK(exists(zip));
}

TEST_CASE("--keep-reports removes only our own older reports") {
  WatchedSite site;
  site.page("/", "Hi");
  std::vector<std::filesystem::path> zips;
  for (int night = 0; night < 5; ++night) {
    site.capture({}, "always");
    zips.emplace_back(site.summary["report"].get<std::string>());
  }
  const auto reports = site.archive / "reports";
  rename(zips[0], reports / "for the auditor.zip");
  write_bytes(zips[1], "not ours");
  write_bytes(site.folder / "notes.txt", "mine");
  REQUIRE(run_process({"zip", "-qj", zips[2], site.folder / "notes.txt"}).exit_code == 0);
  create_symlink(zips[4], reports / "latest.zip");

  site.capture({"--keep-reports", "2"}, "always");
  const std::set<std::filesystem::path> left{std::filesystem::directory_iterator{reports}, {}};
  CHECK(left == std::set<std::filesystem::path>{reports / "for the auditor.zip", zips[1], zips[2],
                                                zips[4], reports / "latest.zip",
                                                site.summary["report"].get<std::string>()});
  CHECK(site.ask({"list"})["captures"].size() == 6);
  CHECK(sitekeep(site.capture_words({"--keep-reports", "0"}, "never")).exit_code == 2);
}

}  // namespace sitekeep::test
