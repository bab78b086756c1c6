#include "crawler/ingest/legacy_manifest.hpp"
#include "crawler/ingest/report_paths.hpp"
#include "storage/names.hpp"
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
    expect(storage::stays_inside(path) && path.size() <= storage::kMaxPathBytes,
           "a path in a report is short and stays inside");
  }
}

}  // namespace

std::vector<Target> ingest_targets() {
  const std::string record =
      R"({"url":"http://a.test/","path":"pages\\a.html","size":1,"fetched_at":"2020-01-02 03:04:05+01:00"})";
  return {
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
