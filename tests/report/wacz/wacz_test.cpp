#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "common/formats/warc_writer.hpp"
#include "report/wacz/left_out.hpp"
#include "tests/report/wacz/exported_site.hpp"
#include "tests/support/built_once.hpp"

namespace sitekeep::test {
namespace {

/// Replaces a file and mends both digest lists, as a forger would.
void forge(const std::filesystem::path& folder, const std::string& path, const std::string& bytes) {
  const auto swap = [](std::string text, const std::string& from, const std::string& to) {
    return text.replace(text.find(from), from.size(), to);
  };
  const auto listing = [](const std::string& content) {
    return fmt::format("{}\",\n      \"bytes\": {}", sha256_hex(content), content.size());
  };
  const auto package = read_bytes(folder / "datapackage.json");
  const auto forged = swap(package, listing(read_bytes(folder / path)), listing(bytes));
  write_bytes(folder / path, bytes);
  write_bytes(folder / "datapackage.json", forged);
  write_bytes(folder / "datapackage-digest.json",
              swap(read_bytes(folder / "datapackage-digest.json"), sha256_hex(package),
                   sha256_hex(forged)));
}

std::string forged_record(const std::string& url) {
  Spool record;
  encode_record({.type = "response",
                 .id = new_record_id(),
                 .date = "2026-01-01T00:00:00Z",
                 .target = url,
                 .content_type = "application/http;msgtype=response",
                 .head = "HTTP/1.1 200 OK\r\n\r\nForged"},
                record);
  return record.read(0, record.size());
}

}  // namespace

TEST_CASE("a WACZ is named like a report, stores its WARC, and is the same each time") {
  const ExportedSite site;
  site.capture();
  site.export_wacz();
  for (int i = 0; i < 2; ++i) {
    REQUIRE(sitekeep({"report", "--archive", site.archive, "--format", "wacz"}).exit_code == 0);
  }
  const auto reports = read_tree(site.archive / "reports");
  REQUIRE(reports.size() == 2);
  CHECK_THAT(reports.begin()->first, Catch::EndsWith(" (1).wacz"));
  for (const auto& report : reports) CHECK((report.second == read_bytes(site.wacz)));
  CHECK_THAT(run_process({"unzip", "-v", site.wacz, "archive/*"}).out, Catch::Contains("Stored"));
  CHECK_THAT(
      read_bytes(site.folder / "pages/pages.jsonl"),
      Catch::StartsWith(R"({"format":"json-pages-1.0")") && Catch::Contains(R"("title":"Home")"));

  for (const char* name : {"datapackage.json", "sitekeep/capture.json"}) {
    const auto digest = sha256_of_file(site.folder / name);
    CHECK(sitekeep({"verify", site.wacz, "--expect", digest}).exit_code == 0);
  }
  CHECK(sitekeep({"verify", site.wacz, "--expect", std::string(64, 'a')}).exit_code == 1);
}

TEST_CASE("each kind of page that a replay tool will not list is counted") {
  const auto stored = [](const std::string& url, const std::string& variant = "") {
    return storage::ManifestEntry{.url = url,
                                  .variant = variant,
                                  .state = storage::State::stored,
                                  .record = storage::RecordLocation{"id/00000.warc.gz"}};
  };
  const auto groups = report::left_out_of_wacz(
      {stored("http://a/"), stored("http://a/", "dom"), stored("http://a/#/fees", "dom"),
       stored("http://a/#/fees", "screenshot"), stored("http://a/#journey:join/1", "dom"),
       stored("http://a/list#post:page=2"), storage::skipped_entry("http://a/far", Reason::unknown),
       storage::skipped_entry("http://a/key", Reason::secret),
       storage::skipped_entry("http://a/ann", Reason::erased)});
  REQUIRE(groups.size() == 3);
  CHECK_THAT(groups[0].with_examples(),
             Catch::Contains("do not list 3 URLs") && Catch::Contains("#/fees"));
  CHECK_THAT(groups[1].with_examples(), Catch::Contains("cookie. (http://a/key)"));
  CHECK_THAT(groups[2].with_examples(), Catch::Contains("erased. (http://a/ann)"));
}

TEST_CASE("a damaged original stops the export, and leaves no file") {
  const ExportedSite site;
  const auto first = std::filesystem::directory_iterator{site.archive / "captures"} -> path();
  site.capture();
  write_bytes(first / "00000.warc.gz", "");
  const auto result = sitekeep({"report", "--archive", site.archive, "--format", "wacz"});
  CHECK(result.exit_code == 1);
  CHECK_THAT(result.err, Catch::Contains("00000.warc.gz"));
  CHECK(read_tree(site.archive / "reports").empty());
}

namespace {

struct SoundWacz : ExportedSite {
  SoundWacz() {
    capture();
    export_wacz();
  }
};

/// Each function alters a copy of the sound WACZ, and returns what `verify` says of that.
struct AlteredWacz {
  [[nodiscard]] std::string complaint(const std::function<void(const TempDir&)>& alter) const {
    const TempDir folder;
    for (const auto& [name, bytes] : files) write_bytes(folder / name, bytes);
    alter(folder);
    const auto altered = folder / "altered.wacz";
    REQUIRE(run_process({"zip", "-qr", altered, "."}, {.cwd = folder.path()}).exit_code == 0);
    const auto result = sitekeep({"verify", altered});
    CHECK(result.exit_code == 1);
    return result.out;
  }
  [[nodiscard]] std::string written(const std::string& path, const std::string& bytes) const {
    return complaint([&](const TempDir& folder) { write_bytes(folder / path, bytes); });
  }
  [[nodiscard]] std::string removed(const std::string& path) const {
    return complaint([&](const TempDir& folder) { remove_all(folder / path); });
  }
  [[nodiscard]] std::string forged(const std::string& path, const std::string& bytes) const {
    return complaint([&](const TempDir& folder) { forge(folder.path(), path, bytes); });
  }

  const SoundWacz& site = built_once<SoundWacz>();
  const std::map<std::string, std::string> files = read_tree(site.folder);
  const std::string warc = "archive/data.warc.gz";
  const std::string index = "indexes/index.cdxj";
};

using Catch::Contains;

}  // namespace

TEST_CASE_METHOD(AlteredWacz, "verify names a file of a WACZ that was changed, added or removed") {
  CHECK_THAT(written("pages/pages.jsonl", "{}"), Contains("pages/pages.jsonl"));
  CHECK_THAT(written("archive/more.warc", "x"), Contains("archive/more.warc"));
  CHECK_THAT(removed(warc), Contains(warc));
}

TEST_CASE_METHOD(AlteredWacz, "verify says why it cannot read a WACZ's datapackage.json") {
  CHECK_THAT(written("datapackage.json", std::string(100'000, '[')), Contains("nested too deeply"));
  CHECK_THAT(written("datapackage.json", R"({"resources":[1]})"), Contains("cannot be understood"));
}

TEST_CASE_METHOD(AlteredWacz, "verify takes a WACZ without sitekeep's files for another tool's") {
  CHECK_THAT(removed("sitekeep"), Contains("another tool"));
}

TEST_CASE_METHOD(AlteredWacz, "verify finds a forged WARC in a WACZ whose digests were mended") {
  CHECK_THAT(forged(warc, files.at(warc).substr(0, files.at(warc).size() - 9)),
             Contains("damaged record"));
  CHECK_THAT(forged(warc, files.at(warc) + forged_record(site.server.url("/more"))),
             Contains("/more"));
  CHECK_THAT(forged(warc, forged_record(site.server.url("/news"))),
             Contains("not the response in manifest.jsonl") && Contains("has no record"));
}

TEST_CASE_METHOD(AlteredWacz, "verify finds a forged index or manifest in a WACZ") {
  CHECK_THAT(forged(index, files.at(index).substr(files.at(index).find('\n') + 1)),
             Contains("lacks the line"));
  CHECK_THAT(forged(index, files.at(index) + "z 2026 {}\n"), Contains("describes no record"));
  CHECK_THAT(forged("sitekeep/manifest.jsonl", ""), Contains("sitekeep/manifest.jsonl"));
}

}  // namespace sitekeep::test
