#include "storage/catalog/search_index.hpp"

#include <fmt/format.h>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"

namespace sitekeep::storage {
namespace {

// `words` holds no text, only where each word stands. The caller has cut and folded the words.
constexpr auto kSearchSchema = R"(
  CREATE TABLE IF NOT EXISTS basis (one INTEGER PRIMARY KEY, value TEXT);
  CREATE TABLE IF NOT EXISTS captures (number INTEGER PRIMARY KEY, digest TEXT);
  CREATE TABLE IF NOT EXISTS files (file TEXT PRIMARY KEY, text INTEGER, unread TEXT) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, digest TEXT UNIQUE);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (title, body, content = '', tokenize = "ascii tokenchars '$%.,'");
  CREATE TABLE IF NOT EXISTS urls (id INTEGER PRIMARY KEY, key TEXT UNIQUE);
  CREATE TABLE IF NOT EXISTS spans (url INTEGER, next INTEGER, first INTEGER, last INTEGER, text INTEGER,
                                    PRIMARY KEY (url, next)) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS spans_by_text ON spans (text, first, last);
  CREATE TABLE IF NOT EXISTS unread (key TEXT, reason TEXT, capture INTEGER, PRIMARY KEY (key, reason)) WITHOUT ROWID;
)";

}  // namespace

SearchIndex::SearchIndex(const std::filesystem::path& path, std::string_view basis)
    : database_{path} {
  if (database_.integer("SELECT count(*) FROM sqlite_schema") == 0) {
    database_.run_script("BEGIN IMMEDIATE");
    database_.run_script(kSearchSchema);
    database_.change("INSERT OR IGNORE INTO basis VALUES (1, ?)", {basis});
    database_.commit();
  }
  if (database_.integer("SELECT value = ? FROM basis", {basis}) == 0)
    throw DamageError{path, "is out of date"};
}

std::vector<std::string> SearchIndex::captures() {
  std::vector<std::string> digests;
  database_.query("SELECT digest FROM captures ORDER BY number", {},
                  [&](const Row& row) { digests.emplace_back(row.text(0)); });
  return digests;
}

void SearchIndex::begin_writing() {
  commit();
  database_.change("UPDATE basis SET one = 1");
}

void SearchIndex::forget_captures() {
  database_.run_script(
      "DELETE FROM captures; DELETE FROM urls; DELETE FROM spans; DELETE FROM unread");
}

void SearchIndex::add_capture(std::string_view digest) {
  database_.change("INSERT INTO captures (digest) VALUES (?)", {digest});
}

std::optional<SearchIndex::Reading> SearchIndex::reading_of(std::string_view file) {
  std::optional<Reading> reading;
  database_.query("SELECT text, unread FROM files WHERE file = ?", {file},
                  [&](const Row& row) { reading = {row.integer(0), std::string{row.text(1)}}; });
  return reading;
}

void SearchIndex::add_reading(std::string_view file, const Reading& reading) {
  database_.change("INSERT OR IGNORE INTO files VALUES (?, ?, ?)",
                   {file, reading.text, reading.unread});
}

std::int64_t SearchIndex::add_text(std::string_view title, std::string_view body) {
  const auto digest = sha256_hex(fmt::format("{}\n{}", title, body));
  if (const auto id = database_.integer("SELECT id FROM texts WHERE digest = ?", {digest}); id != 0)
    return id;
  database_.change("INSERT INTO texts (digest) VALUES (?)", {digest});
  const auto id = database_.integer("SELECT last_insert_rowid()");
  database_.change("INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)", {id, title, body});
  return id;
}

bool SearchIndex::knows(std::string_view key) {
  return database_.integer("SELECT id FROM urls WHERE key = ?", {key}) != 0;
}

void SearchIndex::add_sighting(std::string_view key, std::int64_t capture, std::int64_t text) {
  if (text != 0) database_.change("INSERT OR IGNORE INTO urls (key) VALUES (?)", {key});
  const auto url = database_.integer("SELECT id FROM urls WHERE key = ?", {key});
  if (url == 0) return;
  if (text != 0 &&
      database_.integer("SELECT text FROM spans WHERE url = ? AND next = 0", {url}) == text) {
    database_.change("UPDATE spans SET last = ? WHERE url = ? AND next = 0", {capture, url});
    return;
  }
  database_.change("UPDATE spans SET next = ? WHERE url = ? AND next = 0", {capture, url});
  if (text != 0)
    database_.change("INSERT INTO spans VALUES (?1, 0, ?2, ?2, ?3)", {url, capture, text});
}

void SearchIndex::add_unread(const Unread& unread) {
  database_.change("REPLACE INTO unread VALUES (?, ?, ?)",
                   {unread.key, unread.reason, unread.capture});
}

std::vector<SearchIndex::Span> SearchIndex::spans_matching(std::string_view match) {
  std::vector<Span> spans;
  database_.query(
      "SELECT url, first, last, next, text FROM words CROSS JOIN spans ON text = words.rowid WHERE "
      "words MATCH ?",
      {match}, [&](const Row& row) {
        spans.push_back(
            {row.integer(0), row.integer(1), row.integer(2), row.integer(3), row.integer(4)});
      });
  return spans;
}

std::vector<std::int64_t> SearchIndex::texts_matching(std::string_view match) {
  std::vector<std::int64_t> texts;
  database_.query("SELECT rowid FROM words WHERE words MATCH ? ORDER BY rowid", {match},
                  [&](const Row& row) { texts.push_back(row.integer(0)); });
  return texts;
}

std::map<std::int64_t, double> SearchIndex::ranks(std::string_view match, std::int64_t most) {
  std::map<std::int64_t, double> ranks;
  database_.query("SELECT rowid, bm25(words, 50, 1) FROM words WHERE words MATCH ? LIMIT ?",
                  {match, most}, [&](const Row& row) { ranks[row.integer(0)] = row.real(1); });
  return ranks;
}

std::string SearchIndex::key_of(std::int64_t url) {
  std::string key;
  database_.query("SELECT key FROM urls WHERE id = ?", {url},
                  [&](const Row& row) { key = row.text(0); });
  return key;
}

std::vector<SearchIndex::Unread> SearchIndex::unread() {
  std::vector<Unread> files;
  database_.query("SELECT key, capture, reason FROM unread", {}, [&](const Row& row) {
    files.push_back({std::string{row.text(0)}, row.integer(1), std::string{row.text(2)}});
  });
  return files;
}

void remove_search_index(const std::filesystem::path& path) {
  for (const auto& file : {path.native(), path.native() + "-journal"}) {
    std::error_code error;
    if (std::filesystem::exists(file) && !std::filesystem::remove(file, error) && error)
      throw StorageError{file, "cannot remove: " + error.message()};
  }
}

}  // namespace sitekeep::storage
