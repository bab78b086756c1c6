#include "storage/record/snapshot.hpp"

#include <fmt/format.h>
#include <rapidcheck/catch.h>
#include <catch2/catch.hpp>

#include "common/base/digest.hpp"
#include "storage/catalog/catalog.hpp"
#include "storage/catalog/history_index.hpp"
#include "tests/support/files.hpp"

namespace sitekeep::storage {
namespace {

constexpr const char* kPage = "http://a.test/";

/// Captures of one URL, written without a crawl.
struct Past {
  /// `answer` is a body, or "404".
  void add(int day, const std::string& answer, bool imported = false) {
    const auto time = fmt::format("2026-01-{:02}T00:00:00Z", day);
    ManifestEntry entry{
        .url = kPage, .state = State::http_error, .status = 404, .fetched_at = time};
    if (answer != "404") {
      entry = {.url = kPage,
               .state = State::stored,
               .status = 200,
               .fetched_at = time,
               .title = answer,
               .path = "pages/a.html",
               .sha256 = sha256_hex(answer),
               .source = imported ? Source::import : Source::network};
    }
    CaptureInfo info{.id = fmt::format("202601{:02}T000000Z-{}", day, ids.size() + 2),
                     .site = "a.test",
                     .started_at = time,
                     .finished_at = time,
                     .sequence = ids.size() + 1,
                     .previous = digest};
    entry.record = RecordLocation{info.id + "/00000.warc.gz"};
    if (imported) info.imported = ImportFacts{.at = time};
    const auto manifest = to_json_line(entry) + '\n';
    info.files["manifest.jsonl"] = sha256_hex(manifest);
    test::write_bytes(archive.manifest(info.id), manifest);
    test::write_bytes(archive.capture(info.id) / "capture.json", to_json(info));
    digest = sha256_hex(to_json(info));
    ids.push_back(info.id);
  }

  [[nodiscard]] std::string answers() const {
    Snapshot snapshot{archive};
    std::string all;
    for (const auto& sighting : snapshot.sightings(kPage)) all += sighting.entry.title + ' ';
    return all;
  }

  test::TempDir dir;
  Archive archive{dir.path()};
  std::vector<std::string> ids;
  std::string digest;
};

TEST_CASE_METHOD(Past, "crawls follow their sequence, and an import stands at its own date") {
  add(5, "first");
  add(28, "ahead");
  add(7, "right");
  add(2, "old", true);
  add(6, "between", true);
  CHECK(answers() == "old first between ahead right ");
  const Snapshot snapshot{archive};
  CHECK(snapshot.captures().back().id == ids[2]);
  CHECK(snapshot.chain().back()->id == ids[4]);
  CHECK(snapshot.capture_at("2026-01-05T12:00:00Z")->id == ids[0]);
  CHECK(snapshot.capture_at("2026-01-01T00:00:00Z") == nullptr);
  CHECK(snapshot.is_whole());
}

TEST_CASE_METHOD(Past, "a damaged capture is named, and a missing one leaves a break") {
  for (const int day : {1, 2, 3, 4}) add(day, std::to_string(day));
  std::filesystem::remove_all(archive.capture(ids[0]));
  test::write_bytes(archive.manifest(ids[2]), "");
  Snapshot snapshot{archive};
  CHECK(snapshot.sightings(kPage).size() == 2);
  CHECK(snapshot.damaged() == std::set{ids[2]});
  CHECK(snapshot.breaks() == std::set{ids[1]});
}

TEST_CASE("a snapshot and the catalog's index name the same latest version") {
  rc::prop("for any crawls and imports, with a clock that runs forward", [] {
    Past past;
    for (int day = 10, count = *rc::gen::inRange(1, 7); count > 0; --count) {
      const bool imported = *rc::gen::arbitrary<bool>();
      past.add(imported ? *rc::gen::inRange(1, day + 1) : ++day,
               *rc::gen::element<std::string>("a", "b", "c"), imported);
    }
    auto catalog = open_catalog({});
    const Snapshot snapshot{past.archive};
    HistoryIndex index{catalog, snapshot};
    RC_ASSERT(index.update().empty());
    RC_ASSERT(index.latest(kPage)->capture == snapshot.sightings(kPage).back().capture->id);
  });
}

}  // namespace
}  // namespace sitekeep::storage
