#include "common/base/digest.hpp"
#include "storage/record/archive.hpp"
#include "storage/record/capture_info.hpp"
#include "storage/record/names.hpp"
#include "tests/crawler/cache/caches.hpp"

namespace sitekeep::ingest {

namespace {

const std::string kHome = "http://a.test/";

struct EarlierArchive {
  /// Writes the file, and returns its line of the manifest.
  [[nodiscard]] storage::ManifestEntry store(const std::string& url, const std::string& bytes,
                                             const std::string& type = "text/html") const {
    storage::ManifestEntry entry{.url = url,
                                 .state = storage::State::stored,
                                 .status = 200,
                                 .media_type = type,
                                 .charset = "EUC-KR",
                                 .fetched_at = "2026-01-01T00:00:00Z",
                                 .path = storage::stored_path(url, type),
                                 .sha256 = sha256_hex(bytes),
                                 .size = bytes.size(),
                                 .record = {{"20260101T000000Z/00000.warc.gz", 0}}};
    write_bytes(dir / entry.path, bytes);
    return entry;
  }

  std::filesystem::path finish_capture(const std::vector<storage::ManifestEntry>& entries) {
    std::string manifest;
    for (const auto& entry : entries) manifest += to_json_line(entry) + "\n";
    const storage::CaptureInfo info{.id = "2026010" + std::to_string(++sequence) + "T000000Z",
                                    .site = "a.test",
                                    .sequence = sequence,
                                    .files = {{"manifest.jsonl", sha256_hex(manifest)}}};
    const storage::Archive archive{dir.path()};
    write_bytes(archive.manifest(info.id), manifest);
    write_bytes(archive.capture(info.id) / "capture.json", to_json(info));
    return archive.manifest(info.id);
  }

  [[nodiscard]] ReusableCache cache() const { return {dir.path(), false}; }

  TempDir dir;
  std::uint64_t sequence = 0;
};

}  // namespace

TEST_CASE_METHOD(EarlierArchive, "an archive's pages and assets are reused with their record") {
  finish_capture({store(kHome, "first"), store(kHome + "s.css", "p{}", "text/css")});
  finish_capture({store(kHome, "second")});

  const auto page = cache().find(kHome).value();

  CHECK(test::read_bytes(page.file) == "second");
  CHECK(page.source == storage::Source::cache);
  CHECK(page.content_type == "text/html; charset=EUC-KR");
  CHECK(page.fetched_at == "2026-01-01T00:00:00Z");
  CHECK(reused(cache(), kHome + "s.css") == "p{}");
  CHECK(cache().warnings().empty());
  REQUIRE(listing(cache()).size() == 1);
  CHECK(listing(cache()).front().entry.adopted);
}

TEST_CASE_METHOD(EarlierArchive, "a fingerprinted file that was edited is not reused") {
  const auto entry = store(kHome, "as captured");
  finish_capture({entry});
  write_bytes(dir / entry.path, "as modified");
  CHECK(reused(cache(), kHome) == "(fetch)");
  CHECK(entry_for(cache(), entry.path).reason == Reason::mismatch);
}

TEST_CASE_METHOD(EarlierArchive,
                 "a later failure keeps a page reusable, and a later 404 does not") {
  finish_capture({store(kHome, "home")});
  finish_capture({{.url = kHome, .state = storage::State::failed}});
  CHECK(reused(cache(), kHome) == "home");
  finish_capture({{.url = kHome, .state = storage::State::http_error, .status = 404}});
  CHECK(reused(cache(), kHome) == "(fetch)");
}

TEST_CASE_METHOD(EarlierArchive, "an older version imported later does not hide the newest") {
  auto imported = store(kHome, "older");
  imported.fetched_at = "2019-01-01T00:00:00Z";
  finish_capture({store(kHome, "newest")});
  finish_capture({imported});
  CHECK(reused(cache(), kHome) == "newest");
}

TEST_CASE_METHOD(EarlierArchive, "a damaged capture is named, and the others still serve") {
  finish_capture({store(kHome, "home")});
  const auto manifest = finish_capture({store(kHome + "new", "new")});
  write_bytes(manifest, test::read_bytes(manifest) + "{}\n");
  CHECK(reused(cache(), kHome) == "home");
  CHECK(reused(cache(), kHome + "new") == "(fetch)");
  CHECK_THAT(cache().warnings().at(0), Contains("20260102T000000Z"));
}

}  // namespace sitekeep::ingest
