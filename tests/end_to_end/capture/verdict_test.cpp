#include <catch2/catch.hpp>

#include "tests/end_to_end/capture/captured.hpp"

namespace sitekeep::test {

TEST_CASE("a capture without reservations is complete, with no gaps") {
  const TempDir dir;
  FixtureServer site;
  site.serve("/", "Opening hours");

  CHECK(capture(site.url(), dir / "a").summary.at("verdict").at("code") == "complete");
  CHECK(has(sitekeep({"capture", site.url(), "--archive", dir / "b"}).out, "no gaps"));
}

TEST_CASE("the terminal, the JSON and the report give the same reservations") {
  const TempDir dir;
  FixtureServer site;
  FixtureServer other;
  site.serve("/", links({"/drafts/1", "/drafts/2"}) + "<img src=" + other.url("/a.png") + ">");
  other.serve("/a.png", Reply{403});

  const auto run = capture(site.url(), dir / "a", {"--exclude", "drafts", "--report", "always"});
  const auto terminal =
      sitekeep({"capture", site.url(), "--archive", dir / "b", "--exclude", "drafts"}).out;
  const auto report = run_process({"unzip", "-p", run.summary.at("report"), "*/index.html"}).out;

  const auto& verdict = run.summary.at("verdict");
  CHECK(verdict.at("tone") == "note");
  REQUIRE(verdict.at("reservations").size() == 2);
  CHECK(verdict.at("reservations").at(0).at("count") == 2);
  for (const auto& text : {terminal, report, verdict.dump()}) {
    CHECK(has(text, "Finished, within its limits."));
    CHECK(has(text, "kept out 2 URLs"));
    CHECK(has(text, "One file on another host"));
  }
  CHECK_FALSE(has(terminal, "no gaps"));
}

}  // namespace sitekeep::test
