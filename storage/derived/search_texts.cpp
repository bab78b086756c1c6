#include <fmt/format.h>
#include <libdeflate.h>

#include <memory>
#include <new>
#include <set>

#include "common/base/digest.hpp"
#include "common/base/error.hpp"
#include "common/base/text.hpp"
#include "storage/derived/search_index.hpp"

// The texts of a SearchIndex. FTS5 can delete a text only if it is given the same words again, so
// `texts` keeps them, deflated: the title, the body and the data, with line ends between them.

namespace sitekeep::storage {
namespace {

constexpr auto kInsertWords = "INSERT INTO words (rowid, title, body, data) VALUES (?, ?, ?, ?)";
constexpr auto kDeleteWords =
    "INSERT INTO words (words, rowid, title, body, data) VALUES ('delete', ?, ?, ?, ?)";

std::string deflated(std::string_view bytes) {
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> packer{
      libdeflate_alloc_compressor(1), &libdeflate_free_compressor};
  if (!packer) throw std::bad_alloc{};
  std::string packed(libdeflate_deflate_compress_bound(packer.get(), bytes.size()), '\0');
  packed.resize(libdeflate_deflate_compress(packer.get(), bytes.data(), bytes.size(), packed.data(),
                                            packed.size()));
  packed.shrink_to_fit();
  return packed;
}

std::string inflated(std::string_view packed, std::int64_t size) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> unpacker{
      libdeflate_alloc_decompressor(), &libdeflate_free_decompressor};
  if (!unpacker) throw std::bad_alloc{};
  std::string bytes(static_cast<std::size_t>(size), '\0');
  if (libdeflate_deflate_decompress(unpacker.get(), packed.data(), packed.size(), bytes.data(),
                                    bytes.size(), nullptr) != LIBDEFLATE_SUCCESS)
    throw DamageError{"the search index", "holds a damaged text"};
  return bytes;
}

void change_text(Database& index, const char* sql, std::int64_t id, std::string_view words) {
  const auto columns = split(words, '\n');
  if (columns.size() != 3) throw DamageError{"the search index", "holds a damaged text"};
  index.change(sql, {id, columns[0], columns[1], columns[2]});
}

}  // namespace

SearchIndex::Reading SearchIndex::Reading::of_words(std::string_view title, std::string_view body,
                                                    std::string_view data) {
  if (title.empty() && body.empty() && data.empty()) return {};
  Reading reading{fmt::format("{}\n{}\n{}", title, body, data)};
  reading.digest = sha256_hex(reading.words);
  reading.packed = deflated(reading.words);
  return reading;
}

bool SearchIndex::has_reading(const std::string& file, const Reading& reading) {
  return database_.integer(
             "SELECT coalesce(texts.digest, '') = ? AND unread = ? AND reader = ? AND "
             "partly_unread = ? "
             "FROM files LEFT JOIN texts ON texts.id = text WHERE files.digest = ?",
             {reading.digest, reading.unread, reading.reader, reading.partly_unread, file}) != 0;
}

void SearchIndex::set_reading(const std::string& file, const Reading& reading) {
  // Another process may have dropped the file meanwhile.
  if (database_.integer("SELECT id FROM files WHERE digest = ?", {file}) == 0) return;
  auto text = database_.integer("SELECT id FROM texts WHERE digest = ?", {reading.digest});
  if (text == 0 && !reading.words.empty()) {
    database_.change("INSERT INTO texts VALUES (NULL, ?, ?, ?)",
                     {reading.digest, std::ssize(reading.words), reading.packed});
    text = database_.integer("SELECT last_insert_rowid()");
    change_text(database_, kInsertWords, text, reading.words);
  }
  if (const auto before = database_.integer("SELECT text FROM files WHERE digest = ?", {file});
      before != 0 && before != text)
    database_.change("UPDATE state SET has_unused = 1");
  database_.change(
      "UPDATE files SET text = ?, unread = ?, reader = ?, partly_unread = ? WHERE digest = ?",
      {text, reading.unread, reading.reader, reading.partly_unread, file});
}

void SearchIndex::change_words(const char* select, const char* sql) {
  std::vector<std::int64_t> ids;
  database_.query(select, {}, [&](const Row& row) { ids.push_back(row.integer(0)); });
  for (const auto id : ids) {
    std::string words;
    database_.query("SELECT packed, size FROM texts WHERE id = ?", {id},
                    [&](const Row& row) { words = inflated(row.text(0), row.integer(1)); });
    change_text(database_, sql, id, words);
  }
}

bool SearchIndex::has_unused() { return database_.integer("SELECT has_unused FROM state") != 0; }

void SearchIndex::drop_unused() {
  database_.run_script(R"(
    DELETE FROM urls WHERE NOT EXISTS (SELECT 1 FROM runs WHERE url = urls.id);
    DELETE FROM files WHERE NOT EXISTS (SELECT 1 FROM runs WHERE file = files.id);
    UPDATE state SET has_unused = 0;
  )");
  change_words("SELECT id FROM texts WHERE id NOT IN (SELECT text FROM files) ORDER BY id",
               kDeleteWords);
  database_.change("DELETE FROM texts WHERE id NOT IN (SELECT text FROM files)");
  if (database_.integer("SELECT changes()") == 0) return;

  // FTS5 deletes a word by writing it once more, with a mark. A merge of all segments usually drops
  // both, but not in every state of the index. So one known word is deleted last. If that is still
  // there after the merge, then others may be too, and the words are indexed afresh.
  constexpr std::string_view kTracer = "\n\nzzzzzzzzatracerthatnositeholds";
  change_text(database_, kInsertWords, 0, kTracer);
  change_text(database_, kDeleteWords, 0, kTracer);
  database_.change("INSERT INTO words (words) VALUES ('optimize')");
  // A word is stored without the start that it shares with the one before.
  if (database_.integer("SELECT count(*) FROM words_data WHERE instr(block, CAST(? AS BLOB))",
                        {kTracer.substr(kTracer.size() / 2)}) == 0)
    return;
  database_.change("INSERT INTO words (words) VALUES ('delete-all')");
  change_words("SELECT id FROM texts ORDER BY id", kInsertWords);
}

void SearchIndex::forget_expired() {
  std::set<std::string> standing;
  for (const auto& capture : derived_->snapshot().captures()) standing.insert(name_of(capture));
  write([&] {
    drop_captures([&](const std::string& name) { return !standing.contains(name); });
    drop_unused();
  });
  database_.run_script("VACUUM");  // A page that is in use can hold remains of deleted rows too.
}

}  // namespace sitekeep::storage
