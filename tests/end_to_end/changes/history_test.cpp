#include <thread>

#include "common/base/timestamp.hpp"
#include "storage/record/archive.hpp"
#include "storage/writer/writer.hpp"
#include "tests/end_to_end/changes/watched_site.hpp"
#include "tests/support/built_once.hpp"

namespace sitekeep::test {
namespace {

using Catch::Contains;

/// Returns a time after all that came before, and before all that follows.
std::string moment_between() {
  const auto moment = current_time();
  std::this_thread::sleep_until(moment + std::chrono::milliseconds{1020});
  return format_time(moment);
}

/// Runs the program with a terminal as its standard output.
std::string on_terminal(const WatchedSite& site, const std::string& arguments) {
  return run_process({"script", "-qc", "\"$PROGRAM\" " + arguments, "/dev/null"},
                     {.cwd = site.archive,
                      .env = {{"PROGRAM", SITEKEEP_BINARY_DIR "/sitekeep"},
                              {"SHELL", "/bin/sh"},
                              {"TERM", "xterm"},
                              {"NO_COLOR", std::nullopt}}})
      .out;
}

/// Five captures, in which /a says "one" twice, says "two", fails, and is gone. The catalog is then
/// deleted and a writer holds the lock, so every answer has to come from captures/ alone.
struct FiveNights : WatchedSite {
  FiveNights() {
    page("/", links_to({"/a"}));
    page("/a", "one");
    capture();
    capture();
    early = moment_between();
    page("/a", "two");
    capture();
    server.serve("/a", Reply{500});
    capture();
    failing = moment_between();
    server.remove("/a");
    capture();

    busy.emplace(storage::Archive{archive}, "capture");
    remove(archive / "catalog.sqlite");
    files = all_but_derived();
  }

  [[nodiscard]] std::map<std::string, std::string> all_but_derived() const {
    auto tree = read_tree(archive);
    std::erase_if(tree, [](const auto& file) { return file.first.starts_with("derived/"); });
    return tree;
  }

  void check_unchanged() const { CHECK((all_but_derived() == files)); }

  std::string early;    ///< After the second capture.
  std::string failing;  ///< After the fourth.
  std::optional<storage::Writer> busy;
  std::map<std::string, std::string> files;
};

}  // namespace

TEST_CASE("history lists each version of a URL with its captures and times") {
  const auto& site = built_once<FiveNights>();
  const Json versions = site.ask({"history", "/a"})["versions"];
  REQUIRE(versions.size() == 3);
  CHECK(versions[0]["first_capture"] == site.ids[0]);
  CHECK(versions[0]["last_capture"] == site.ids[1]);
  CHECK(versions[0]["last_seen"] <= site.early);
  CHECK(versions[1]["first_seen"] > site.early);
  CHECK(versions[2]["status"] == 404);
  site.check_unchanged();
}

TEST_CASE("cat gives the version of a time or of a capture") {
  const auto& site = built_once<FiveNights>();
  CHECK(site.run({"cat", "/a", "--at", site.early}).out == "one");
  CHECK(site.ask({"cat", "/a", "--capture", site.ids[2]})["content_base64"] == "dHdv");
  site.check_unchanged();
}

TEST_CASE("cat warns when a later capture could not check the version") {
  const auto& site = built_once<FiveNights>();
  const auto stale = site.run({"cat", "/a", "--at", site.failing});
  CHECK(stale.out == "two");
  CHECK_THAT(stale.err, Contains("1 later capture did not check"));
  site.check_unchanged();
}

TEST_CASE("cat without a version to give names the last capture that has one") {
  const auto& site = built_once<FiveNights>();
  for (const auto& words : {Words{"cat", "/a"}, Words{"cat", "/a", "--at", "today"},
                            Words{"cat", "/a", "--capture", site.ids[3]}}) {
    const auto gone = site.run(words);
    CHECK(gone.exit_code == 1);
    CHECK(gone.out.empty());
    CHECK_THAT(gone.err, Contains("--capture " + site.ids[2]));
  }
  site.check_unchanged();
}

TEST_CASE("cat refuses a date that is too early or ambiguous") {
  const auto& site = built_once<FiveNights>();
  CHECK_THAT(site.run({"cat", "/a", "--at", "2001-01-01"}).err, Contains("first seen"));
  CHECK(site.run({"cat", "/a", "--at", "03/04/2026"}).exit_code == 2);
  site.check_unchanged();
}

TEST_CASE("list shows each capture with its changes") {
  const auto& site = built_once<FiveNights>();
  CHECK_THAT(site.run({"list"}).out, Contains(site.ids[0]) && Contains("1 removed"));
  site.check_unchanged();
}

TEST_CASE("list, diff and report take a time in place of a capture") {
  const auto& site = built_once<FiveNights>();
  CHECK(site.ask({"list", "--at", site.early})["capture_id"] == site.ids[1]);
  CHECK(site.ask({"diff", "--from", site.early, "--to", site.ids[2]})["counts"] ==
        Json{{"changed", 1}});
  CHECK(site.ask({"report", "--at", site.early, "--output", site.folder / "r.zip"})["capture_id"] ==
        site.ids[1]);
  site.check_unchanged();
}

TEST_CASE("an edited manifest is named, not believed") {
  WatchedSite site;
  for (const auto* text : {"one", "two"}) {
    site.page("/", text);
    site.capture();
  }
  const auto captures = site.archive / "captures";
  write_bytes(captures / site.ids[1] / "manifest.jsonl",
              read_bytes(captures / site.ids[0] / "manifest.jsonl"));
  CHECK(site.run({"cat", "/", "--capture", site.ids[1]}).exit_code == 1);
  for (const auto* command : {"cat", "history"}) {
    const auto result = site.run({command, "/"});
    CHECK(result.exit_code == 3);
    CHECK_THAT(result.err, Contains(site.ids[1] + " is damaged"));
  }
}

TEST_CASE("a URL is found as people type it") {
  WatchedSite site;
  Words paths{"/요금.html", "/docs/"};
  for (int i = 0; i < 20; ++i) paths.push_back("/" + std::to_string(i));
  site.page("/", links_to(paths));
  site.server.fallback([](const Request& request) {
    return Reply{200, {"Content-Type: text/plain"}, request.target};
  });
  site.capture();
  const auto origin = site.server.origin();
  for (const auto& typed :
       Words{origin + "/요금.html#top", origin.substr(7) + "/요금.html", "/요금.html", "요금.html",
             " /%EC%9A%94%EA%B8%88.html ", "\u110B\u116D\u1100\u1173\u11B7.html"}) {
    CHECK(site.run({"cat", typed}).out == "/%EC%9A%94%EA%B8%88.html");
  }
  for (const auto* path : {"/0", "/1", "/10", "/19", "/9"})
    CHECK(site.run({"cat", path}).out == path);
  CHECK_THAT(site.run({"history", "/docs"}).err, Contains("did you mean " + origin + "/docs/"));
}

TEST_CASE("diff compares any two captures") {
  WatchedSite site;
  site.page("/", "Fare 10" + links_to({"/old"}));
  site.page("/old", "old");
  site.capture();
  CHECK(site.ask({"diff"})["counts"] == Json{{"added", 2}});
  site.page("/", "Fare 11");
  site.server.remove("/old");
  site.capture();
  site.page("/", "Fare 12");
  site.capture();

  CHECK_THAT(site.run({"diff"}).out, Contains("Fare [-11-]{+12+}") && !Contains("/old"));
  CHECK_THAT(site.run({"diff", site.ids[0], site.ids[2]}).out,
             Contains("[-10") && Contains("removed      " + site.server.url("/old")) &&
                 Contains("Link: [-" + site.server.url("/old") + "-]"));
  CHECK(site.ask({"diff", "--from", site.ids[0], "/old"})["counts"] == Json{{"removed", 1}});
  CHECK(site.ask({"diff", site.ids[1], site.ids[1]})["changes"].empty());
  CHECK(site.run({"diff", "20000101T000000Z"}).exit_code == 2);
}

TEST_CASE("nothing from a site acts on a terminal") {
  WatchedSite site;
  site.page("/", links_to({"/t", "/b"}));
  site.server.serve("/b", "%PDF-1.4", "application/pdf");
  for (const auto* text : {"one", "\x1B[2Jtwo"}) {
    site.server.serve("/t", text, "text/plain; charset=utf-8");
    site.capture();
  }
  CHECK(site.run({"cat", "/t"}).out == "\x1B[2Jtwo");
  CHECK_THAT(site.run({"diff"}).out, Contains("two") && !Contains("\x1B"));
  CHECK_THAT(on_terminal(site, "diff"), Contains("\x1B[32m{+") && !Contains("\x1B[2J"));
  CHECK_THAT(on_terminal(site, "cat /t"), Contains("[2Jtwo") && !Contains("\x1B"));
  CHECK_THAT(on_terminal(site, "cat /b"),
             Contains("cannot be shown on a terminal") && !Contains("%PDF"));
}

TEST_CASE_METHOD(WatchedSite, "a capture with the clock a year ahead does not stay the newest") {
  page("/", "<p>ahead");
  REQUIRE(sitekeep(capture_words({}, "never"), with_clock("+365d")).exit_code == 0);
  page("/", "<p>second");
  capture();
  CHECK_THAT(summary["warnings"].dump(), Catch::Contains("clock"));
  page("/", "<p>third");
  capture();

  CHECK(run({"cat", "/"}).out == "<p>third");
  CHECK(ask({"list"})["captures"].back()["capture_id"] == ids.back());
  CHECK(ask({"history", "/"})["versions"].back()["sha256"] ==
        lines("manifest.jsonl")["/"]["sha256"]);
  CHECK_THAT(run({"diff"}).out, Catch::Contains("[-second-]{+third+}"));
}

}  // namespace sitekeep::test
