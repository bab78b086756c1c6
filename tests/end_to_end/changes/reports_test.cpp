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

TEST_CASE("--keep-reports spares the last good copy of an earlier version") {
  WatchedSite site;
  site.page("/", "Fare 10");
  site.capture();
  site.page("/", "Fare 12");
  site.capture({}, "always");
  const std::filesystem::path zip = site.summary["report"].get<std::string>();
  site.ids.pop_back();
  site.damage_record("/");
  const auto result = sitekeep(site.capture_words({"--keep-reports", "1"}, "always"));
  CHECK_THAT(result.err, Contains("last good copy"));
  CHECK(exists(zip));
}

TEST_CASE("an abandoned capture keeps its fresh report, and is posted") {
  WatchedSite site;
  site.server.serve("/hook", "thanks");
  site.page("/", "Fare 10");
  site.capture();
  site.page("/", "Fare 12");
  // A file in the place of reports/ leaves the capture unfinished.
  const auto reports = site.archive / "reports";
  remove(reports);
  write_bytes(reports, "");
  REQUIRE(sitekeep(site.capture_words({}, "always")).exit_code == 1);
  remove(reports);

  site.capture(
      {"--exclude", "/drafts/", "--keep-reports", "1", "--notify", site.server.url("/hook")},
      "always");
  const auto posts = site.server.requests("/hook");
  REQUIRE(!posts.empty());
  const auto abandoned = Json::parse(posts.front().body);
  CHECK(abandoned["capture_id"] != site.ids.back());
  CHECK(abandoned["changes"]["changed"] == 1);
  CHECK(std::filesystem::exists(abandoned["report"].get<std::string>()));
}

TEST_CASE("a changed binary file has its note once in the index") {
  WatchedSite site;
  site.page("/", "<img src=a.png>");
  site.server.serve("/a.png", "\x89PNG\r\n\x1A\none", "image/png");
  site.capture();
  site.server.serve("/a.png", "\x89PNG\r\n\x1A\ntwo", "image/png");
  site.capture({}, "always");
  const auto index = read_bytes(site.unpack(site.summary["report"]) / "index.html");
  REQUIRE_THAT(index, Contains("binary file differ"));
  CHECK(index.find("binary file differ") == index.rfind("binary file differ"));
}

TEST_CASE("markup that a reader sees is no cosmetic change") {
  const std::map<std::string, std::pair<std::string, std::string>> pages{
      {"/frame", {"<iframe srcdoc='<p>10'></iframe>", "<iframe srcdoc='<p>12'></iframe>"}},
      {"/shadow", {"<p><template shadowrootmode=open>10", "<p><template shadowrootmode=open>12"}},
      {"/template", {"<template>10</template>", "<template>12</template>"}},
      {"/power", {"10<sup>2</sup>", "102"}},
      {"/struck", {"10", "<del>10</del>"}},
      {"/list", {"<ol><li>Pay", "<ol start=5><li>Pay"}},
      {"/style", {"<p style='background:url(a)'>Hi", "<p style='background:url(b)'>Hi"}}};
  WatchedSite site;
  Words paths;
  paths.reserve(pages.size());
  for (const auto& [path, versions] : pages) {
    paths.push_back(path);
    site.page(path, versions.first);
  }
  site.page("/", links_to(paths) + "<!-- 10 -->");
  site.capture();
  for (const auto& [path, versions] : pages) site.page(path, versions.second);
  site.page("/", links_to(paths) + "<!-- 12 -->");
  auto kinds = site.capture();
  for (const auto& path : paths) CHECK(path + " " + kinds[path] == path + " changed");
  CHECK(kinds["/"] == "cosmetic");
}

TEST_CASE("diff invents no change across a deleted capture") {
  WatchedSite site;
  for (const auto* fare : {"Fare 10", "Fare 12", "Fare 10"}) {
    site.page("/", fare);
    site.capture();
  }
  remove_all(site.archive / "captures" / site.ids[1]);
  const auto result = site.run({"diff", site.ids[0], site.ids[2]});
  CHECK_THAT(result.out, Contains("no changes"));
  CHECK_THAT(result.err, Contains("before " + site.ids[2] + " is missing"));
  CHECK(site.run({"history", "/"}).exit_code == 3);
}

TEST_CASE("a key that does not fit the job is passed over, and its flag refused") {
  WatchedSite site;
  site.page("/", "Hi");
  site.capture();
  const auto config = (site.folder / "site.toml").string();
  const auto authority = site.server.url("/stamp");
  write_bytes(config,
              "trust = 'ca.pem'\nsign-key = 'a.key'\ntimestamp-url = '" + authority + "'\n");
  CHECK(site.run({"verify", "--config", config}).exit_code == 0);
  CHECK(site.run({"verify", "--config", config, "--trust", "ca.pem"}).exit_code == 2);
  CHECK(site.run({"report", "--config", config, "--format", "wacz"}).exit_code == 0);
  CHECK(site.run({"report", "--config", config, "--format", "wacz", "--timestamp-url", authority})
            .exit_code == 2);
}

TEST_CASE("verify finds the copy of a lost record in set-aside") {
  WatchedSite site;
  site.page("/", "Fare 10");
  site.capture();
  site.damage_record("/");
  site.page("/", "Fare 12");
  site.capture();
  CHECK_THAT(site.run({"verify"}).out, Contains("a good copy remains in set-aside/"));
}

}  // namespace sitekeep::test
