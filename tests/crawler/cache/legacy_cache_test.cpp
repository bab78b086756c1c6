#include <fmt/format.h>
#include <sys/stat.h>

#include "common/base/digest.hpp"
#include "common/base/text.hpp"
#include "storage/record/names.hpp"
#include "tests/crawler/cache/caches.hpp"

namespace sitekeep::ingest {

namespace fs = std::filesystem;

namespace {

const std::string kGuide = "http://a.test/guide";

/// A cache with pages/guide.html, and a file beside the cache.
struct OldCache {
  OldCache() {
    write_bytes(root / "pages/guide.html", "old guide");
    write_bytes(dir / "private.html", "private");
  }

  /// Rows of url, path, sha256, size and status.
  [[nodiscard]] ReusableCache with(const std::string& rows) const {
    write_bytes(root / "manifest.csv", "url,path,sha256,size,status\n" + rows);
    return {root, false};
  }

  TempDir dir;
  fs::path root = dir / "cache";
};

}  // namespace

TEST_CASE_METHOD(OldCache, "an unambiguous record is reused, and the cache stays untouched") {
  const auto row =
      GENERATE_COPY(kGuide + ",pages/guide.html", "HTTP://A.test:80/guide#top,.\\pages\\guide.html",
                    kGuide + ",pages/guide.html," + sha256_hex("old guide") + ",9,200",
                    kGuide + ",pages/guide.html\n" + kGuide + "#again,pages//guide.html");
  const auto written = fs::last_write_time(root / "pages/guide.html") - std::chrono::days{400};
  fs::last_write_time(root / "pages/guide.html", written);
  const auto cache = with(row);
  const auto before = test::read_tree(root);

  const auto page = cache.find(kGuide).value();

  CHECK(test::read_bytes(page.file) == "old guide");
  CHECK(page.source == storage::Source::legacy);
  CHECK(page.sha256 == sha256_hex("old guide"));
  CHECK(page.content_type == "text/html");
  CHECK(page.fetched_at.empty());
  CHECK(entry_for(cache, "pages/guide.html").adopted);
  CHECK(cache.warnings().empty());
  CHECK(cache.refused_records().empty());
  CHECK(test::read_tree(root) == before);
  CHECK(fs::last_write_time(root / "pages/guide.html") == written);
}

TEST_CASE_METHOD(OldCache, "a record serves exactly its own URL") {
  const auto cache = with(kGuide + ",pages/guide.html");
  CHECK(cache.may_have(kGuide));
  for (const auto& url :
       {kGuide + ".html", kGuide + "/", kGuide + "?", "https" + kGuide.substr(4)}) {
    CHECK_FALSE(cache.may_have(url));
    CHECK(reused(cache, url) == "(fetch)");
  }
  const auto unreached = cache.files([](const auto&, const auto&) { return false; }).at(0).entry;
  CHECK(unreached.reason == Reason::unused);
  CHECK(unreached.url == kGuide);
}

TEST_CASE_METHOD(OldCache, "a file that another URL claims in any spelling serves neither") {
  fs::create_symlink("guide.html", root / "pages/alias.html");
  const std::string spelling = GENERATE(
      "pages/guide.html", "PAGES/Guide.HTML", "pages\\guide.html", "./pages//x/../guide.html",
      "pages/guide.html.", "pages/alias.html", "../cache/pages/guide.html", "absolute");
  CAPTURE(spelling);
  const auto cache =
      with(fmt::format("{0},pages/guide.html\n{0}.html,{1}", kGuide,
                       spelling == "absolute" ? (root / "pages/guide.html").string() : spelling));

  CHECK(reused(cache, kGuide) == "(fetch)");
  CHECK(reused(cache, kGuide + ".html") == "(fetch)");
  const auto entry = entry_for(cache, "pages/guide.html");
  CHECK(entry.reason == Reason::shared);
  CHECK_THAT(entry.message, Contains(kGuide + ".html claims the same file"));
}

TEST_CASE_METHOD(OldCache, "composed and decomposed names are one path") {
  write_bytes(root / "pages/\u00e9.html", "one of two");
  CHECK(reused(with(kGuide + ",pages/\u00e9.html\nhttp://a.test/e,pages/E\u0301.html"), kGuide) ==
        "(fetch)");
}

TEST_CASE_METHOD(OldCache, "each doubt about a file is a refusal with its reason") {
  write_bytes(root / "pages/other.html", "other");
  const auto listed = kGuide + ",pages/guide.html";
  const auto [rows, reason] = GENERATE_COPY(table<std::string, std::string>({
      {"http://a.test/other,pages/other.html", "unlisted"},
      {listed + "," + sha256_hex("new guide"), "mismatch"},
      {listed + ",,10", "mismatch"},
      {listed + ",,9\n" + listed + ",,10", "mismatch"},
      {listed + ",,large", "bad_record"},
      {listed + ",,,500", "bad_record"},
      {listed + "\n" + listed + ",,,404", "bad_record"},
      {"/guide,pages/guide.html", "bad_record"},
      {listed + "\n,pages/guide.html", "shared"},
      {listed + "\n" + kGuide + ",pages/other.html", "ambiguous"},
  }));
  CAPTURE(rows);
  const auto cache = with(rows);
  CHECK(reused(cache, kGuide) == "(fetch)");
  const auto entry = entry_for(cache, "pages/guide.html");
  CHECK_FALSE(entry.adopted);
  CHECK(to_string(entry.reason) == reason);
  CHECK_FALSE(entry.message.empty());
  CHECK(entry.report_path == "legacy/guide.html");
  CHECK(entry.sha256 == sha256_hex("old guide"));
}

TEST_CASE_METHOD(OldCache,
                 "a path that ends at no regular file inside pages/ is refused in words") {
  fs::create_symlink(dir / "private.html", root / "pages/link.html");
  fs::create_directory_symlink(dir.path(), root / "pages/up");
  fs::create_symlink("loop", root / "pages/loop");
  write_bytes(root / "pages-old/guide.html", "beside");
  REQUIRE(mkfifo((root / "pages/pipe").c_str(), 0600) == 0);
  const auto [path, cause] = GENERATE(table<std::string, std::string>({
      {"../private.html", "outside pages/"},
      {"pages\\..\\..\\private.html", "outside pages/"},
      {"pages-old/guide.html", "outside pages/"},
      {"pages/link.html", "a symbolic link leads outside"},
      {"pages/up/private.html", "a symbolic link leads outside"},
      {"pages/gone.html", "no such file"},
      {"pages/loop", "no such file"},
      {"pages/pipe", "not a regular file"},
      {"pages", "not a regular file"},
  }));
  const auto cache = with(kGuide + "," + path);

  CHECK_FALSE(cache.may_have(kGuide));
  CHECK_THAT(cache.refused_records().at(0),
             Contains(cause) && Contains(kGuide) && Contains("manifest.csv, line 2"));
  CHECK(listing(cache).size() == 1);
}

TEST_CASE_METHOD(OldCache, "a link that stays inside pages/ is followed") {
  fs::create_symlink("guide.html", root / "pages/alias.html");
  CHECK(with(kGuide + ",pages/alias.html").find(kGuide).value().cache_path == "pages/guide.html");
}

TEST_CASE_METHOD(OldCache, "a file that becomes a link after the listing is not read") {
  const auto cache = with(kGuide + ",pages/guide.html");
  fs::remove(root / "pages/guide.html");
  fs::create_symlink(dir / "private.html", root / "pages/guide.html");
  CHECK(reused(cache, kGuide) == "(fetch)");
  CHECK(listing(cache).empty());
}

TEST_CASE_METHOD(OldCache, "pages/ may not itself be a link") {
  fs::rename(root / "pages", dir / "elsewhere");
  fs::create_directory_symlink(dir / "elsewhere", root / "pages");
  const auto cache = with(kGuide + ",pages/guide.html");
  CHECK(reused(cache, kGuide) == "(fetch)");
  CHECK(listing(cache).empty());
  CHECK_THAT(cache.warnings().at(0), Contains("symbolic link"));
}

TEST_CASE_METHOD(OldCache, "a fingerprinted file needs its own URL and a digest, and comes first") {
  const auto own = storage::stored_path(kGuide, "text/html");
  const auto digest = sha256_hex("new guide");
  write_bytes(root / own, "new guide");
  const auto legacy = kGuide + ",pages/guide.html\n";

  const auto both = with(fmt::format("{}{},{},{}", legacy, kGuide, own, digest));
  CHECK(reused(both, kGuide) == "new guide");
  CHECK(both.find(kGuide)->source == storage::Source::cache);
  CHECK(entry_for(both, "pages/guide.html").reason == Reason::unused);
  CHECK(reused(with(fmt::format("{}{},{},0{}", legacy, kGuide, own, digest)), kGuide) ==
        "old guide");

  CHECK(entry_for(with(kGuide + "," + own), own).reason == Reason::fingerprinted);
  const auto borrowed = with(fmt::format("http://a.test/other,{},{}", own, digest));
  CHECK(reused(borrowed, "http://a.test/other") == "(fetch)");
  CHECK(entry_for(borrowed, own).reason == Reason::fingerprinted);
}

TEST_CASE_METHOD(OldCache, "nothing is reused from a broken manifest, not even its sound rows") {
  const auto cache = with(kGuide + ",pages/guide.html\n\"torn");
  CHECK(reused(cache, kGuide) == "(fetch)");
  CHECK_THAT(cache.warnings().at(0), Contains("manifest.csv"));
  CHECK_THAT(entry_for(cache, "pages/guide.html").message, Contains("manifest.csv is broken"));
}

TEST_CASE_METHOD(OldCache, "two manifests are judged together") {
  write_bytes(root / "manifest.jsonl", R"({"url": "http://a.test/", "path": "pages/guide.html"})");
  CHECK(reused(with(kGuide + ",pages/guide.html"), kGuide) == "(fetch)");
}

TEST_CASE_METHOD(OldCache, "a missing folder is an error, and a missing manifest a warning") {
  CHECK_THROWS_AS(ReusableCache(dir / "none", false), std::invalid_argument);
  CHECK_THROWS_AS(ReusableCache(dir / "private.html", false), std::invalid_argument);
  CHECK_THAT(ReusableCache(root, false).warnings().at(0), Contains("no manifest.json"));
}

TEST_CASE_METHOD(OldCache, "every file that was not adopted gets its own portable path") {
  const std::vector<std::string> names{"Guide.html",
                                       "GUIDE.html/x",
                                       "a:b.html",
                                       "a?b.html",
                                       "CON",
                                       "docs/a",
                                       "Docs/b",
                                       "50%.html",
                                       "dot.",
                                       "dot",
                                       "\xff.html",
                                       "a\nb",
                                       "back\\slash",
                                       std::string(200, 'x') + "1.html",
                                       std::string(200, 'x') + "2.html"};
  for (const auto& name : names) write_bytes(root / "pages" / name, name);

  const TempDir unpacked;
  for (const auto& [file, entry] : listing(with(""))) {
    const auto& path = entry.report_path;
    CAPTURE(path);
    CHECK(path.starts_with("legacy/"));
    CHECK(path.size() <= storage::kMaxPathBytes);
    for (const auto& part : fs::path{path}) CHECK(storage::safe_name(part.native(), 255) == part);
    write_bytes(unpacked / fold_name(path), test::read_bytes(file));
  }
  CHECK(test::read_tree(unpacked.path()).size() == names.size() + 1);
}

}  // namespace sitekeep::ingest
