#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <nlohmann/json.hpp>

#include "common/base/digest.hpp"
#include "storage/record/raw/raw_readers.hpp"
#include "storage/record/stored_bytes.hpp"
#include "tests/end_to_end/staged_capture.hpp"
#include "tests/support/fixture_server.hpp"
#include "tests/support/process.hpp"

namespace sitekeep::test {
namespace {

/// A live site whose home page links to /guide, and an older crawler's folder with
/// pages/guide.html.
struct SiteWithOldCache {
  using Snapshot = std::map<std::string, std::pair<std::string, std::filesystem::file_time_type>>;

  SiteWithOldCache() {
    site.serve("/", "<a href=guide>Guide</a>");
    site.serve("/guide", "<p>live guide");
    site.serve("/deeper", "<p>live deeper");
    write_bytes(cache / "pages/guide.html", old_guide);
  }

  /// Rows of url, path, sha256 and size.
  void list(const std::string& rows) const {
    write_bytes(cache / "manifest.csv", "url,path,sha256,size\n" + rows);
  }

  [[nodiscard]] Snapshot snapshot() const {
    Snapshot files;
    for (const auto& [path, bytes] : read_tree(cache)) {
      files[path] = {bytes, last_write_time(cache / path)};
    }
    return files;
  }

  /// Captures, and requires that every old file keeps its bytes and its modification time.
  void capture() {
    const auto before = snapshot();
    site.clear_log();
    run = sitekeep(
        {"capture", site.url("/"), "--archive", archive, "--reuse-cache", cache, "--json"});
    INFO(run.err);
    REQUIRE(run.exit_code == 0);
    const auto after = snapshot();
    for (const auto& [path, file] : before) {
      if (cache == archive && !path.starts_with("pages/guide")) continue;
      CAPTURE(path);
      CHECK((after.at(path) == file));
    }
    if (cache != archive) CHECK(after.size() == before.size());

    const auto result = nlohmann::json::parse(run.out);
    manifest = result.at("manifest").get<std::string>();
    bag = unzip_bag(result.at("report").get<std::string>(),
                    dir / result.at("capture_id").get<std::string>());
  }

  [[nodiscard]] storage::ManifestEntry entry(const std::string& path) const {
    storage::ManifestEntry found;
    storage::read_manifest(manifest, [&](storage::ManifestEntry line) {
      if (line.url == site.url(path)) found = std::move(line);
    });
    return found;
  }

  [[nodiscard]] std::string reported(const std::string& path) const {
    return read_bytes(bag / "data" / entry(path).path);
  }

  [[nodiscard]] std::map<std::string, storage::LegacyEntry> legacy() const {
    std::map<std::string, storage::LegacyEntry> entries;
    read_lines(manifest.parent_path() / "legacy.jsonl", [&](std::string_view line) {
      const auto parsed = storage::parse_legacy_line(line);
      entries[parsed.path] = parsed;
    });
    return entries;
  }

  void check_reused() const {
    CHECK(site.count("/guide") == 0);
    CHECK(reported("/guide") == old_guide);
    CHECK(entry("/guide").source == storage::Source::legacy);
  }

  void check_fetched() const {
    CHECK(site.count("/guide") == 1);
    CHECK(reported("/guide") == "<p>live guide");
    CHECK(entry("/guide").source == storage::Source::network);
  }

  const std::string old_guide = "Old guide, with <a href=deeper>a link</a>";
  FixtureServer site;
  TempDir dir;
  std::filesystem::path cache = dir / "old";
  std::filesystem::path archive = dir / "archive";
  ProcessResult run;
  std::filesystem::path manifest;
  std::filesystem::path bag;
};

}  // namespace

TEST_CASE_METHOD(SiteWithOldCache, "an unambiguous legacy record is reused without a request") {
  list(site.url("/guide") + ",pages/guide.html," + sha256_hex(old_guide));
  capture();

  check_reused();
  CHECK(entry("/guide").fetched_at.empty());
  CHECK(reported("/deeper") == "<p>live deeper");
  const auto file = legacy().at("pages/guide.html");
  CHECK(file.adopted);
  const auto record = read_content(storage::Snapshot{storage::Archive{archive}}, file.record,
                                   sha256_hex(old_guide), [](std::string_view) {});
  CHECK(record.warc.first("WARC-Type") == "resource");
}

TEST_CASE_METHOD(SiteWithOldCache,
                 "a doubtful legacy file is fetched anew, and kept in the report") {
  const auto listed = site.url("/guide") + ",pages/guide.html";
  const std::string reason = GENERATE("unlisted", "shared", "mismatch");
  if (reason == "unlisted") list("");
  if (reason == "shared") list(listed + "\n" + site.url("/guide.html") + ",Pages\\GUIDE.html");
  if (reason == "mismatch") list(listed + "," + sha256_hex("other bytes"));
  capture();

  check_fetched();
  const auto file = legacy().at("pages/guide.html");
  CHECK(to_string(file.reason) == reason);
  CHECK(read_bytes(bag / "data" / file.report_path) == old_guide);
  CHECK_THAT(read_bytes(bag / "index.html"), Catch::Contains(file.report_path));
}

TEST_CASE_METHOD(SiteWithOldCache, "a file outside the cache's pages/ never enters a capture") {
  write_bytes(dir / "private.html", "<p>payroll figures");
  create_symlink(dir / "private.html", cache / "pages/link.html");
  const std::string path = GENERATE("../private.html", "pages/link.html");
  list(site.url("/guide") + "," + path);
  capture();

  check_fetched();
  CHECK_THAT(run.err, Catch::Contains(path) && Catch::Contains("outside pages/"));
  CHECK_THAT(read_bytes(bag / "index.html"), Catch::Contains("outside pages/"));
  CHECK(legacy().size() == 1);
  for (const auto& [name, bytes] : read_tree(bag))
    CHECK(bytes.find("payroll") == std::string::npos);
}

TEST_CASE_METHOD(SiteWithOldCache, "a broken legacy manifest is named, and nothing is reused") {
  write_bytes(cache / "manifest.jsonl", fmt::format(R"({{"url": "{}", "path": "pages/guide.html"}})"
                                                    "\n{{\"url\": ",
                                                    site.url("/guide")));
  capture();

  check_fetched();
  CHECK_THAT(run.err, Catch::Contains("manifest.jsonl: line 2"));
}

TEST_CASE_METHOD(SiteWithOldCache,
                 "a legacy manifest from a spreadsheet is reused like a clean one") {
  write_bytes(cache / "manifest.csv",
              "\xef\xbb\xbfOld crawl\r\n;\r\nPath;URL\r\n;\r\npages\\guide.html;" +
                  site.url("/guide") + "\r\n\r\n");
  capture();
  check_reused();
}

TEST_CASE_METHOD(SiteWithOldCache,
                 "an old crawler's folder can become the archive, and its cache") {
  archive = cache;
  list(site.url("/guide") + ",pages/guide.html");
  capture();
  check_reused();
  CHECK(legacy().size() == 1);
  const auto home = entry("/");

  write_bytes(archive / entry("/deeper").path, "edited");
  capture();

  CHECK(site.count("/") == 0);
  CHECK(entry("/").source == storage::Source::cache);
  CHECK(entry("/").fetched_at == home.fetched_at);
  CHECK(entry("/guide").source == storage::Source::cache);
  CHECK(site.count("/deeper") == 1);
  CHECK(reported("/deeper") == "<p>live deeper");
}

TEST_CASE_METHOD(SiteWithOldCache, "a cache folder that does not exist is a wrong argument") {
  run = sitekeep({"capture", site.url("/"), "--archive", archive, "--reuse-cache", dir / "typo"});
  CHECK(run.exit_code == 2);
  CHECK_THAT(run.err, Catch::Contains("typo"));
  CHECK(site.requests().empty());
}

}  // namespace sitekeep::test
