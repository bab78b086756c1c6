#include <catch2/catch.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <thread>

#include "tests/end_to_end/capture/captured.hpp"
#include "tests/support/faults.hpp"

namespace sitekeep::test {

namespace {

using namespace std::chrono_literals;

/// Pages in a row, with assets, a redirect, a broken link and a sitemap.
void serve_small_site(FixtureServer& site, const std::string& edition = "") {
  site.serve("/", links({"p/0", "moved", "broken"}));
  for (int i = 0; i < 6; ++i) {
    const auto name = std::to_string(i);
    site.serve("/p/" + name, links({std::to_string(i + 1), "/"}) + "<img src=/i/" + name + ">" +
                                 (i % 2 == 0 ? edition : ""));
    site.serve("/i/" + name, "image " + name, "image/png");
  }
  site.redirect("/moved", "/p/3");
  site.serve("/sitemap.xml", site.url("/listed"), "text/plain");
  site.serve("/listed", "listed");
}

/// What two captures of the same site share: all but times and places in the WARC.
Json timeless(const Captured& run) {
  Json result{{"changes", run.summary["changes"]}};
  for (auto [url, line] : run.manifest) {
    for (const auto* key : {"fetched_at", "downloaded_at", "record", "original", "leaf_salt"})
      line.erase(key);
    line["bytes"] = run.bytes(url);
    result[url] = line;
  }
  return result;
}

void check_resumed(const Captured& run, const Captured& unbroken) {
  INFO(run.process.err);
  REQUIRE(run.exit() == 0);
  CHECK(Json::diff(timeless(unbroken), timeless(run)).dump() == "[]");
  CHECK(read_tree(run.archive / "pages") == read_tree(unbroken.archive / "pages"));
  CHECK(finished_captures(run.archive) == finished_captures(unbroken.archive));
  CHECK(read_tree(run.archive / "reports").size() == 1);
  CHECK(read_tree(run.archive / "tmp").empty());
  CHECK_FALSE(std::filesystem::exists(run.archive / "set-aside"));
  CHECK(run.file("00000.warc.gz").ends_with("\r\n\r\n"));
  CHECK(sitekeep({"verify", run.summary.at("report")}).exit_code == 0);
}

bool has_begun_size_note(const std::filesystem::path& archive,
                         const std::filesystem::path& before) {
  const auto note_in = [](const std::filesystem::path& folder) {
    return exists(folder / "usage.json") ? read_bytes(folder / "usage.json") : "";
  };
  return exists(archive / "usage.json.part") || note_in(archive) != note_in(before);
}

/// Starts a capture that hangs at /p/4.
Process start_and_stall(FixtureServer& site, const std::filesystem::path& archive) {
  site.handle_raw("/p/4", [](const Request&, Connection& connection) { connection.stall(); });
  return start_sitekeep(capture_arguments(site.url(), archive, {"--report", "always"}));
}

void wait_for_commit(const std::filesystem::path& archive) {
  const auto published = [&](const char* folder) {
    return std::filesystem::exists(archive / folder) ? read_tree(archive / folder).size() : 0;
  };
  for (int i = 0; published("pages") < 5 || published("assets") < 4; ++i) {
    REQUIRE(i < 3000);
    std::this_thread::sleep_for(10ms);
  }
}

}  // namespace

TEST_CASE("after a kill or a failing disk at any call, the same command ends as an unbroken run") {
  const auto [effect, points, recapture] = GENERATE(table<Fault::Effect, std::size_t, bool>({
      {Fault::Effect::tear, 45, false},
      {Fault::Effect::kill, 20, true},
      {Fault::Effect::no_space, 15, false},
      {Fault::Effect::io_error, 10, true},
  }));
  const TempDir dir;
  FixtureServer site{{.etags = true}};
  serve_small_site(site);
  std::filesystem::create_directory(dir / "start");
  if (recapture) REQUIRE(capture(site.url(), dir / "start").exit() == 0);
  serve_small_site(site, "second edition");
  const auto copy_of_start = [&](const std::string& name) {
    std::filesystem::copy(dir / "start", dir / name, std::filesystem::copy_options::recursive);
    return dir / name;
  };
  const Arguments packing{"--report", "always"};
  // The delay spreads the crawl over several commits.
  const Arguments paced{"--report", "always", "--delay",
                        effect == Fault::Effect::kill ? "0.03" : "0"};
  const auto unbroken = capture(site.url(), copy_of_start("unbroken"), paced,
                                with_fault({.folder = dir / "unbroken", .log = dir / "log"}));
  REQUIRE(unbroken.exit() == 0);

  // Most calls are the catalog's writes, so packing and the other files get shares of their own.
  const auto calls = logged_calls(dir / "log");
  std::vector<std::size_t> order(calls.size());
  std::iota(order.begin(), order.end(), 1);
  std::shuffle(order.begin(), order.end(), std::mt19937{points});
  std::stable_partition(order.begin() + static_cast<long>(points / 3), order.end(),
                        [&](auto at) { return !has(calls[at - 1], "catalog"); });
  for (auto front = order.begin(); front != order.begin() + static_cast<long>(points / 5);
       ++front) {
    const auto next =
        std::find_if(front, order.end(), [&](auto at) { return has(calls[at - 1], "/reports"); });
    if (next != order.end()) std::iter_swap(front, next);
  }
  std::size_t broken = 0;
  bool broke_packing = false;
  for (const auto at : order) {
    if (broken == points) break;
    CAPTURE(at, calls[at - 1]);
    const auto archive = copy_of_start(std::to_string(at));
    const auto run = capture(site.url(), archive, paced,
                             with_fault({archive, at, effect, effect == Fault::Effect::no_space}));
    if (run.exit() == 0) {  // This run made fewer calls, or the call was one that SQLite may lose.
      check_resumed(run, unbroken);
      continue;
    }
    if (has_begun_size_note(archive, dir / "start")) {  // The capture had ended by then.
      CHECK(sitekeep({"verify", "--archive", archive}).exit_code == 0);
      continue;
    }
    ++broken;
    broke_packing |= has(calls[at - 1], "/reports");
    CHECK(run.exit() == (effect == Fault::Effect::tear || effect == Fault::Effect::kill ? 137 : 1));
    check_resumed(capture(site.url(), archive, packing), unbroken);
  }
  CHECK(broken == points);
  CHECK(broke_packing);
}

TEST_CASE("a stopped capture resumes, and fetches only what it had not committed") {
  const auto number = GENERATE(SIGINT, SIGTERM, SIGKILL);
  const TempDir dir;
  FixtureServer site;
  serve_small_site(site);
  const auto unbroken = capture(site.url(), dir / "unbroken", {"--report", "always"});
  auto stalled = start_and_stall(site, dir / "archive");
  wait_for_commit(dir / "archive");

  const auto rival = capture(site.url(), dir / "archive");
  CHECK(rival.exit() == 75);
  CHECK(has(rival.process.err, "process " + std::to_string(stalled.pid())));
  stalled.signal(number);
  CHECK(stalled.wait().exit_code == 128 + number);

  serve_small_site(site);
  site.clear_log();
  std::filesystem::remove(dir / "archive" / unbroken.field(site.url("/p/1"), "path"));
  check_resumed(capture(site.url(), dir / "archive", {"--report", "always"}), unbroken);
  CHECK(site.count("/") == 1);  // As a phone.
  CHECK(site.count("/p/1") + site.count("/i/2") + site.count("/robots.txt") == 0);
}

TEST_CASE("a WARC with a torn or overgrown tail resumes") {
  const auto percent = GENERATE(0U, 40U, 97U, 120U);
  const TempDir dir;
  FixtureServer site;
  serve_small_site(site);
  const auto unbroken = capture(site.url(), dir / "unbroken", {"--report", "always"});
  auto stalled = start_and_stall(site, dir / "archive");
  wait_for_commit(dir / "archive");
  stalled.signal(SIGKILL);
  stalled.wait();

  const auto warc =
      std::filesystem::directory_iterator{dir / "archive/captures"} -> path() / "00000.warc.gz";
  std::filesystem::resize_file(warc, std::filesystem::file_size(warc) * percent / 100);
  serve_small_site(site);
  check_resumed(capture(site.url(), dir / "archive", {"--report", "always"}), unbroken);
}

TEST_CASE("a capture that cannot be packed does not stop later ones") {
  const TempDir dir;
  FixtureServer site;
  serve_small_site(site);
  const Fault full{dir.path(), 1, Fault::Effect::no_space, true, "write", "reports"};
  REQUIRE(capture(site.url(), dir.path(), {"--report", "always"}, with_fault(full)).exit() == 1);
  write_bytes(std::filesystem::directory_iterator{dir / "captures"} -> path() / "00000.warc.gz",
              "x");

  const auto run = capture(site.url(), dir.path(), {"--report", "always", "--resume-within", "0"});

  CHECK(run.exit() == 0);
  CHECK(has(run.process.err, "has no report"));
  CHECK(sitekeep({"verify", run.summary.at("report")}).exit_code == 0);
}

TEST_CASE("an unfinished capture that is stale, or had other settings, is closed as incomplete") {
  const auto extra = GENERATE(Arguments{"--resume-within", "0"}, Arguments{"--exclude", "nothing"});
  const TempDir dir;
  FixtureServer site;
  serve_small_site(site);
  auto stalled = start_and_stall(site, dir.path());
  wait_for_commit(dir.path());
  stalled.signal(SIGTERM);
  stalled.wait();
  const auto old = std::filesystem::directory_iterator{dir / "captures"} -> path();

  serve_small_site(site);
  const auto run = capture(site.url(), dir.path(), extra);

  CHECK(run.exit() == 0);
  CHECK(Json::parse(run.file("capture.json"))["sequence"] == 2);
  CHECK(Json::parse(read_bytes(old / "capture.json"))["complete"] == false);
  CHECK(has(read_bytes(old / "manifest.jsonl"), R"("reason":"interrupted")"));
  CHECK(sitekeep({"report", "--archive", dir.path(), "--capture", old.filename()}).exit_code == 0);
}

}  // namespace sitekeep::test
