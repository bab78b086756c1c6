#include "common/base/file.hpp"
#include "crawler/cache/legacy_manifest.hpp"
#include "crawler/cache/report_paths.hpp"
#include "crawler/import/attempt.hpp"
#include "crawler/import/readers/foreign_warc.hpp"
#include "crawler/import/readers/wget_log.hpp"
#include "storage/record/names.hpp"
#include "tests/fuzz/targets.hpp"

namespace sitekeep::fuzz {
namespace {

void check_legacy_manifest(std::string_view name, std::string_view input) {
  std::vector<ingest::CacheRecord> records;
  try {
    records = ingest::parse_legacy_manifest(name, input);
  } catch (const std::invalid_argument&) {
    return;
  }
  ingest::ReportPaths paths;
  for (const ingest::CacheRecord& record : records) {
    expect(!record.path.empty(), "a record names a path");
    const std::string path = paths.assign("pages/" + record.path);
    expect(stays_inside(path) && path.size() <= storage::kMaxPathBytes,
           "a path in a report is short and stays inside");
  }
}

void check_foreign_warc(std::string_view input) {
  try {
    ingest::read_foreign_warc(
        [&](const auto& sink) { sink(input); }, std::filesystem::temp_directory_path(),
        [&](const ingest::ForeignRecord& record) {
          expect(input.starts_with('\x1f') ||
                     record.head.size() + record.payload.size() <= input.size(),
                 "a plain record is no longer than its file");
        });
  } catch (const ingest::BadInput&) {
    return;
  }
}

void check_wget_log(std::string_view input) {
  for (const auto& fetch : ingest::parse_wget_log(input).fetches) {
    expect(!fetch.url.empty(), "a request has an address");
  }
}

}  // namespace

std::vector<Target> ingest_targets() {
  const std::string record =
      R"({"url":"http://a.test/","path":"pages\\a.html","size":1,"fetched_at":"2020-01-02 03:04:05+01:00"})";
  return {
      {"foreign_warc",
       check_foreign_warc,
       {"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: <http://a.test/>\r\nContent-Length: "
        "58\r\n\r\n"
        "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n1\r\na\r\n0\r\n\r\n\r\n\r\n"}},
      {"wget_log",
       check_wget_log,
       {"--2020-01-02 03:04:05--  http://a.test/\nawaiting response... 200 OK\nSaving to: "
        "'a\\355'\n"
        "2020-01-02 03:04:05 (1 B/s) - 'a\\355' saved [1/1]\n"
        "2020-01-02 03:04:05 URL:http://a.test/b [1/1] -> \"b\" [1]\n"}},
      {"legacy_json",
       [](std::string_view input) { check_legacy_manifest("manifest.json", input); },
       {"{\"pages\":[" + record + "]}"}},
      {"legacy_jsonl",
       [](std::string_view input) { check_legacy_manifest("manifest.jsonl", input); },
       {record + "\r\n\n" + record}},
      {"legacy_csv",
       [](std::string_view input) { check_legacy_manifest("manifest.csv", input); },
       {"\xEF\xBB\xBFsep=;\nURL;Path;Size;Fetched "
        "At\r\nhttp://a.test/;\"pages/\"\"a\";1;2020-01-02\r\n;;\n"}},
  };
}

}  // namespace sitekeep::fuzz
