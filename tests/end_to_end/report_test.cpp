#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include <random>
#include <set>
#include <sstream>

#include "common/base/digest.hpp"
#include "report/pack/pack.hpp"
#include "tests/end_to_end/staged_capture.hpp"
#include "tests/support/process.hpp"
#include "tests/support/skip.hpp"

namespace sitekeep::test {
namespace {

constexpr auto kStagedReport = "example.test-20260102T030405Z";

std::string staged_report_name(std::string_view ending) {
  return std::string{kStagedReport}.append(ending);
}

std::set<std::string> report_folder_names(const std::filesystem::path& folder) {
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator{folder}) {
    names.insert(file.path().filename());
  }
  return names;
}

ProcessResult try_report(const StagedArchive& site, std::vector<std::string> arguments = {}) {
  arguments.insert(arguments.begin(), {"report", "--archive", site.capture.archive.root()});
  return sitekeep(arguments);
}

std::string packed_text(StagedArchive& site, const std::string& path) {
  const TempDir out;
  return read_bytes(unzip_bag(site.pack(), out.path()) / path);
}

}  // namespace

TEST_CASE("a report holds the captured bytes, and passes sha256sum") {
  StagedArchive site;
  const auto zip = site.pack();
  CHECK(zip == site.capture.archive.reports() / staged_report_name(".zip"));
  const auto bag = unzip_bag(zip, site.dir / "out");
  CHECK(bag.filename() == kStagedReport);

  for (const auto& [url, body] : site.bodies) CHECK(read_bytes(bag / site.bag_path(url)) == body);
  CHECK(read_bytes(bag / "data/legacy/orphan.html") == "Nobody claims me");
  CHECK(sha256_of_file(bag / "data/capture.json") == site.capture.info.digest);
  CHECK(report_folder_names(bag / "data") ==
        std::set<std::string>{"assets", "capture.json", "dead-letters.jsonl", "headers.jsonl",
                              "index", "legacy", "legacy.jsonl", "manifest.csv", "manifest.jsonl",
                              "pages", "view"});
  for (const auto* manifest : {"manifest-sha256.txt", "tagmanifest-sha256.txt"}) {
    CHECK(run_process({"sha256sum", "--strict", "-c", manifest}, {.cwd = bag}).exit_code == 0);
  }
  for (const auto& [path, bytes] : read_tree(bag)) CHECK_THAT(bytes, !Catch::Contains(site.seal));
}

TEST_CASE("bagit-python accepts a report") {
  const auto bagit = find_program("bagit.py");
  if (!bagit) SKIP("bagit-python is not installed");
  StagedArchive site;
  const auto result = run_process({*bagit, "--validate", unzip_bag(site.pack(), site.dir / "out")});
  INFO(result.err);
  CHECK(result.exit_code == 0);
}

TEST_CASE("the shell commands in README.txt print the seal, and name what was altered") {
  StagedArchive site;
  const auto bag = unzip_bag(site.pack(), site.dir / "out");
  std::string script;
  std::istringstream readme{read_bytes(bag / "README.txt")};
  for (std::string line; std::getline(readme, line);) {
    if (line.starts_with("  sha256sum") || line.starts_with("  { cut")) {
      script += line.substr(0, line.size() - 1) + "\n";
    }
  }
  CHECK(run_process({"sh", "-c", script}, {.cwd = bag}).out ==
        site.seal + "  tagmanifest-sha256.txt\n");

  write_bytes(bag / "data/extra.html", "new");
  write_bytes(bag / "index.html", "other");
  CHECK_THAT(run_process({"sh", "-c", script}, {.cwd = bag}).out,
             Catch::Contains("data/extra.html") && Catch::Contains("index.html: FAILED"));
}

TEST_CASE("a capture gives the same ZIP after its archive has moved, in any time zone") {
  StagedArchive site;
  const auto first = read_bytes(site.pack());
  std::filesystem::create_directory(site.dir / "moved");
  rename(site.capture.archive.captures(), site.dir / "moved/captures");
  REQUIRE(sitekeep({"report", "--output", "../again.zip"},
                   {.cwd = site.dir / "moved", .env = {{"TZ", "KST-9"}}})
              .exit_code == 0);
  CHECK((read_bytes(site.dir / "again.zip") == first));
}

TEST_CASE("the newest capture is packed unless another is named, and revisits are resolved") {
  StagedArchive site;
  StagedCapture second{site.capture.archive.root(), "20260203T000000Z"};
  auto& entry = second.entries.emplace_back(site.capture.entries[1]);
  entry.original = entry.record;
  entry.source = storage::Source::not_modified;
  entry.record = second.add_record("revisit", "HTTP/1.1 304 Not Modified\r\n\r\n", Spool{});
  second.finish();

  const auto bag = unzip_bag(site.pack(), site.dir / "out");
  CHECK(bag.filename() == "example.test-20260203T000000Z");
  CHECK(read_bytes(bag / "data" / entry.path) == "The island guide");
  CHECK_THAT(read_bytes(bag / "data/headers.jsonl"), Catch::Contains("304 Not Modified"));
  CHECK(site.pack({"--capture", "captures/20260102T030405Z/"}).stem() == kStagedReport);

  const auto unknown = try_report(site, {"--capture", "1999"});
  CHECK(unknown.exit_code == 2);
  CHECK_THAT(unknown.err, Catch::Contains("20260203T000000Z"));
}

TEST_CASE("headers.jsonl has each response's head, with bytes that are not UTF-8 kept") {
  StagedArchive site;
  site.capture.store("https://example.test/odd", "text/plain", "x", "X-Name: caf\xE9\r\n");
  site.capture.finish();
  std::map<std::string, nlohmann::json> heads;
  std::istringstream lines{packed_text(site, "data/headers.jsonl")};
  for (std::string line; std::getline(lines, line);) {
    const auto head = nlohmann::json::parse(line);
    heads[head.at("url")] = head;
  }
  CHECK(heads.at("https://example.test/old")["status_line"] == "HTTP/1.1 301 Moved");
  CHECK(heads.at("https://example.test/")["headers"][1]["value"] == "staged");
  CHECK(heads.at("https://example.test/odd")["headers"][1]["value_base64"] == "Y2Fm6Q==");
  CHECK_FALSE(heads.contains("https://example.test/cached"));
}

TEST_CASE("index.html tells what was captured, what was not, and why") {
  StagedArchive site;
  CHECK_THAT(packed_text(site, "index.html"), !Catch::Contains("robots.txt was ignored") &&
                                                  !Catch::Contains("capture is incomplete"));
  site.capture.info.settings_json = R"({"ignore-robots": true})";
  site.capture.info.incomplete_reason = "It stopped at 10 URLs.";
  site.capture.info.warnings = {"The cache's manifest is broken"};
  site.capture.finish();

  const auto page = packed_text(site, "index.html");
  for (const auto& entry : site.capture.entries) {
    CHECK_THAT(page, Catch::Contains(R"("url":")" + entry.url + '"'));
  }
  for (const auto* text : {site.capture.info.digest.c_str(), "robots.txt was ignored",
                           "It stopped at 10 URLs.", "capture is incomplete", "manifest is broken",
                           "Reused, not fetched", "No record names this file.", "이용 안내"}) {
    CHECK_THAT(page, Catch::Contains(text));
  }
  const auto gaps = page.find("id=\"gaps\"");
  CHECK_THAT(page.substr(gaps, page.find("</section>", gaps) - gaps),
             Catch::Contains("No answer within 30 seconds.") && !Catch::Contains("/gone"));
  CHECK_THAT(page, !Catch::Contains("href=\"data/pages") && !Catch::Contains("href=\"http") &&
                       !Catch::Contains("src=") && Catch::EndsWith("</html>\n"));
}

TEST_CASE("captured text stays text in index.html and manifest.csv") {
  StagedArchive site;
  const std::string markup = "<script>alert(1)</script>{{digest}}";
  site.capture.info.operator_name = markup;
  site.capture.info.warnings = {markup};
  site.capture.info.settings_json = nlohmann::json{{markup, markup}}.dump();
  site.capture.legacy.front().message = markup;
  site.capture.entries[0].title = markup;
  site.capture.entries[0].warnings = {markup};
  site.capture.entries[1].title = "=HYPERLINK(\"x\");@SUM(A1)\r\n-2";
  site.capture.entries[2].title = " +1";
  site.capture.finish();
  const auto bag = unzip_bag(site.pack(), site.dir / "out");

  CHECK_THAT(read_bytes(bag / "index.html"),
             !Catch::Contains("<script>alert") && Catch::Contains("&lt;/script&gt;{{digest}}"));
  const auto sheet = read_bytes(bag / "data/manifest.csv");
  CHECK_THAT(sheet, Catch::StartsWith("\xEF\xBB\xBFurl,") && Catch::Contains(",\"이용 안내\",") &&
                        Catch::Contains(R"(,"'=HYPERLINK(""x"");'@SUM(A1))") &&
                        Catch::Contains(R"(,"' +1",)"));
  CHECK(static_cast<std::size_t>(std::ranges::count(sheet, '\n')) ==
        site.capture.entries.size() + 1);
}

TEST_CASE("a report never replaces a file, in any letter case") {
  StagedArchive site;
  const auto folder = site.capture.archive.reports();
  write_bytes(folder / staged_report_name(".zip"), "first");
  write_bytes(folder / "EXAMPLE.test-20260102T030405Z (1).ZIP", "second");
  CHECK(site.pack().filename() == staged_report_name(" (2).zip"));
  CHECK(read_bytes(folder / staged_report_name(".zip")) == "first");
  CHECK(read_bytes(folder / "EXAMPLE.test-20260102T030405Z (1).ZIP") == "second");
}

TEST_CASE("--output is never renumbered, and replaces a file only with --overwrite") {
  StagedArchive site;
  const auto chosen = site.dir / "out/audit.zip";
  write_bytes(chosen, "precious");
  const auto refused = try_report(site, {"--output", chosen});
  CHECK(refused.exit_code == 1);
  CHECK_THAT(refused.err, Catch::Contains("--overwrite"));
  CHECK(read_tree(site.dir / "out") ==
        std::map<std::string, std::string>{{"audit.zip", "precious"}});

  CHECK(site.pack({"--output", chosen, "--overwrite"}) == chosen);
  CHECK(sitekeep({"verify", chosen}).exit_code == 0);

  const auto record = site.capture.archive.manifest(site.capture.info.id);
  const auto before = read_bytes(record);
  CHECK(try_report(site, {"--output", record, "--overwrite"}).exit_code == 1);
  CHECK(read_bytes(record) == before);
}

TEST_CASE("a name that another archive's export has reserved is skipped, though no file has it") {
  StagedArchive site;
  const StagedArchive other;
  const auto wanted = site.capture.archive.reports() / staged_report_name(".zip");
  std::filesystem::path meanwhile;
  const auto pack_meanwhile = [&](const auto&) {
    if (!meanwhile.empty()) return;
    meanwhile =
        report::pack_report(storage::Snapshot{site.capture.archive}, site.capture.info.id, {}).path;
  };
  const auto packed =
      report::pack_report(storage::Snapshot{other.capture.archive}, other.capture.info.id,
                          {.output = wanted, .progress = Progress{pack_meanwhile}});
  CHECK(packed.path == wanted);
  CHECK(meanwhile.filename() == staged_report_name(" (1).zip"));
  CHECK(sitekeep({"verify", wanted, "--expect", other.capture.info.digest}).exit_code == 0);
  CHECK(sitekeep({"verify", meanwhile, "--expect", site.capture.info.digest}).exit_code == 0);
}

TEST_CASE("six exports at once into one folder give six whole reports") {
  const StagedArchive site;
  std::vector<std::unique_ptr<Process>> exports(6);
  for (auto& process : exports) {
    // NOLINTNEXTLINE(modernize-make-unique): a Process cannot be moved.
    process.reset(
        new Process{start_sitekeep({"report", "--archive", site.capture.archive.root()})});
  }
  for (const auto& process : exports) CHECK(process->wait().exit_code == 0);
  const auto reports = read_tree(site.capture.archive.reports());
  CHECK(reports.size() == 6);
  for (const auto& [name, bytes] : reports) {
    CHECK(name.ends_with(".zip"));
    CHECK(run_process({"unzip", "-tq", site.capture.archive.reports() / name}).exit_code == 0);
  }
}

TEST_CASE("a damaged capture gives no ZIP") {
  StagedArchive site;
  const auto folder = site.capture.archive.capture(site.capture.info.id);
  std::string named = "00000.warc.gz";
  auto warc = read_bytes(folder / named);
  warc[60] ^= 1;

  SECTION("a flipped bit in the WARC") { write_bytes(folder / named, warc); }
  SECTION("the same, where capture.json agrees with the damaged file") {
    write_bytes(folder / named, warc);
    site.capture.finish();
  }
  SECTION("a record with other bytes than were captured") {
    site.capture.entries[1].record = site.capture.entries[2].record;
    site.capture.finish();
  }
  SECTION("a missing WARC") { std::filesystem::remove(folder / named); }
  SECTION("an edited manifest") {
    named = "manifest.jsonl";
    write_bytes(folder / named, to_json_line(site.capture.entries[0]) + "\n");
  }
  const auto result = try_report(site);
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.err, Catch::Contains(named));
  CHECK(report_folder_names(site.capture.archive.reports()).empty());
}

TEST_CASE("an export that is aborted at any step leaves no file") {
  const StagedArchive site;
  const auto& archive = site.capture.archive;
  for (int steps = 0;; ++steps) {
    int step = 0;
    try {
      const auto packed = report::pack_report(storage::Snapshot{archive}, site.capture.info.id,
                                              {.progress = Progress{[&](const auto&) {
                                                 if (step++ == steps)
                                                   throw std::domain_error{"stop"};
                                               }}});
      CHECK(steps > 10);
      const auto found = report::find_report(storage::Snapshot{archive}, site.capture.info.id);
      REQUIRE(found);
      CHECK(found->path == packed.path);
      CHECK(found->seal == packed.seal);
      return;
    } catch (const std::domain_error&) {
      REQUIRE(report_folder_names(archive.reports()).empty());
    }
  }
}

TEST_CASE("a ZIP that reads back wrong from the disk gets no name") {
  const StagedArchive site;
  const auto& archive = site.capture.archive;
  const auto spoil_disk = [&](const auto&) {
    const auto part = std::filesystem::directory_iterator { archive.reports() } -> path();
    auto bytes = read_bytes(part);
    if (const auto place = bytes.find("The island guide"); place != std::string::npos) {
      write_bytes(part, bytes.replace(place, 3, "Our"));
    }
  };
  CHECK_THROWS_WITH(report::pack_report(storage::Snapshot{archive}, site.capture.info.id,
                                        {.progress = Progress{spoil_disk}}),
                    Catch::Contains(site.bag_path("https://example.test/guide")));
  CHECK(report_folder_names(archive.reports()).empty());
}

TEST_CASE("another file under a report's name is not taken for the report") {
  StagedArchive site;
  StagedArchive other;
  const auto folder = site.capture.archive.reports();
  write_bytes(folder / staged_report_name(".zip"), "no ZIP");
  other.pack({"--output", folder / staged_report_name(" (1).zip")});
  CHECK_FALSE(report::find_report(storage::Snapshot{site.capture.archive}, site.capture.info.id));
  const auto own = site.pack();
  CHECK(report::find_report(storage::Snapshot{site.capture.archive}, site.capture.info.id)
            .value()
            .path == own);
}

TEST_CASE("large files are packed and verified in little memory") {
  StagedArchive site;
  std::mt19937_64 random{1};
  for (const bool shrinks : {true, false}) {
    Spool payload;
    Hasher hasher;
    std::string piece(100'003, 'a');
    for (auto& c : piece) c = shrinks ? c : static_cast<char>(random());
    for (int i = 0; i < 700; ++i) {
      piece.replace(0, 3, std::to_string(100 + i));
      payload.append(piece);
      hasher.update(piece);
    }
    auto& entry = site.capture.store(
        std::string{"https://example.test/"} + (shrinks ? "text" : "noise"), "video/mp4", "");
    entry.record = site.capture.add_record("response", "HTTP/1.1 200 OK\r\n\r\n", payload);
    entry.sha256 = hasher.hex();
    entry.size = payload.size();
  }
  site.capture.finish();

  const auto idle = sitekeep({"--version"});
  const auto packing = try_report(site, {"--output", site.dir / "large.zip"});
  REQUIRE(packing.exit_code == 0);
#ifndef SITEKEEP_SANITIZED
  CHECK(packing.peak_memory < idle.peak_memory + 60'000'000);
#endif
  CHECK(file_size(site.dir / "large.zip") < 72'000'000);
  const auto bag = unzip_bag(site.dir / "large.zip", site.dir / "out");
  CHECK(run_process({"sha256sum", "-c", "manifest-sha256.txt"}, {.cwd = bag}).exit_code == 0);
}

}  // namespace sitekeep::test
