#include <fmt/format.h>

#include "tests/end_to_end/setup/site_with_settings.hpp"

namespace sitekeep::test {
namespace {

/// The archive was captured and replicated once, and is now in `stray`.
struct SiteWithLostArchive : SiteWithSettings {
  SiteWithLostArchive() {
    id = answer_of({"capture", "--config", settings}).at("capture_id");
    rename(archive, stray);
  }

  void erase_and_replicate(Texts what) const {
    what.insert(what.begin(),
                {"erase", "--yes", "--despite-retention", "--reason", "Law", "--config", settings});
    const auto exit_code = sitekeep(what).exit_code;
    REQUIRE((exit_code == 0 || exit_code == 3));  // A picture cannot be searched.
    answer_of({"replicate", "--config", settings});
  }

  [[nodiscard]] nlohmann::json import_old_page(int exit_code) const {
    const std::string block = "HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\nA ticket costs 9.";
    write_bytes(dir / "old.warc",
                fmt::format("WARC/1.1\r\nWARC-Type: response\r\nWARC-Record-ID: <urn:old>\r\n"
                            "WARC-Date: 2001-05-01T12:00:00Z\r\nWARC-Target-URI: {}\r\n"
                            "Content-Type: application/http;msgtype=response\r\n"
                            "Content-Length: {}\r\n\r\n{}\r\n\r\n",
                            server.url("/offers"), block.size(), block));
    return answer_of({"import", dir / "old.warc", "--archive", archive}, exit_code);
  }

  std::filesystem::path archive = dir / "archives/bank";
  std::filesystem::path stray = dir / "stray";
  std::string settings = write_settings("replicate = '../copy'\nretention = '7y'");
  std::string id;
};

}  // namespace

TEST_CASE_METHOD(SiteWithLostArchive, "status of a lost archive goes by the settings") {
  CHECK_THAT(
      sitekeep({"status", settings}).out,
      Contains("sitekeep restore --config '" + settings + "'") && !Contains("no retention period"));
}

TEST_CASE_METHOD(SiteWithLostArchive,
                 "restore takes both places from the settings, and names them") {
  const auto result = sitekeep({"restore", "--config", settings});

  CHECK(result.exit_code == 0);
  CHECK_THAT(result.out, Contains("Restored the archive " + archive.string()) &&
                             Contains((dir / "copy").string()));
  CHECK(exists(archive / "captures" / id / "capture.json"));
}

TEST_CASE_METHOD(SiteWithLostArchive, "restore says when the settings name no replica") {
  CHECK_THAT(answer_of({"restore", "--config", write_settings()}, 2)["error"],
             Contains("has no `replicate`"));
}

TEST_CASE_METHOD(SiteWithLostArchive, "replicate says that it read back only if it did") {
  rename(stray, archive);

  CHECK_THAT(sitekeep({"replicate", "--config", settings}).out, !Contains("Read back"));
  CHECK_THAT(sitekeep({"replicate", "--check", "--config", settings}).out, Contains("Read back"));
}

TEST_CASE_METHOD(SiteWithLostArchive, "a restored archive still refuses to import erased words") {
  answer_of({"restore", "--config", settings});
  erase_and_replicate({"--containing", "ticket"});
  remove_all(archive);
  answer_of({"restore", "--config", settings});

  CHECK_THAT(import_old_page(1).at("error"), Contains("erase --containing"));
}

TEST_CASE_METHOD(SiteWithLostArchive, "an import after the erasure of an address names no words") {
  answer_of({"restore", "--config", settings});
  erase_and_replicate({"/fares"});

  CHECK_THAT(import_old_page(0).at("warnings").dump(), !Contains("erase --containing"));
}

}  // namespace sitekeep::test
