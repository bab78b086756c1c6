#include "storage/derived/search_index.hpp"

#include <fmt/format.h>

#include <chrono>
#include <utility>

#include "common/base/error.hpp"
#include "common/base/programs.hpp"
#include "storage/derived/checked_pages.hpp"

// The tables, and what adds to them. search_texts.cpp has the words and what removes them, and
// search_queries.cpp what reads.

namespace sitekeep::storage {
namespace {

// A file's `reader` is 'none' until it is read. A run's `file` is 0 where the URL was gone.
constexpr auto kSearchSchema = R"(
  CREATE TABLE IF NOT EXISTS state (one INTEGER PRIMARY KEY, basis TEXT, writes INTEGER, has_unused INTEGER);
  CREATE TABLE IF NOT EXISTS captures (number INTEGER PRIMARY KEY, name TEXT, left_out TEXT, gaps TEXT);
  CREATE TABLE IF NOT EXISTS urls (id INTEGER PRIMARY KEY, key TEXT UNIQUE);
  CREATE TABLE IF NOT EXISTS runs (url INTEGER, file INTEGER, first INTEGER, last INTEGER, from_cache INTEGER,
                                   PRIMARY KEY (url, file, first)) WITHOUT ROWID;
  CREATE INDEX IF NOT EXISTS runs_by_file ON runs (file);
  CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, digest TEXT UNIQUE, size INTEGER, text INTEGER,
                                    unread TEXT, reader TEXT, partly_unread TEXT);
  CREATE INDEX IF NOT EXISTS files_by_text ON files (text);
  CREATE INDEX IF NOT EXISTS files_with_reader ON files (id, reader) WHERE reader != '';
  CREATE INDEX IF NOT EXISTS unread_files ON files (id) WHERE unread != '' OR partly_unread != '';
  CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, digest TEXT UNIQUE, size INTEGER, packed TEXT);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (title, body, data, content = '',
                                                       tokenize = "ascii tokenchars '$%.,'");
)";

/// All that an index depends on, beside the captures and the readers of its files.
std::string basis_of(const Snapshot& snapshot) {
  std::string erasure;
  for (const auto& entry : snapshot.abridged_ledger().entries) {
    if (entry.as<action::Erase>() != nullptr) erasure = entry.digest;
  }
  return fmt::format("{} {}", own_stamp(), erasure);
}

/// Unlike the rows, it is synced: old pages among new ones would pass their checks, and give wrong
/// hits. The journal is emptied and never deleted, since by then its name may be another's. Free
/// pages are written too, so that each has its checksum.
Database open_index(const Derived& derived, std::chrono::milliseconds longest_wait) {
  const auto path = derived.path_of(Derived::Part::search);
  std::optional<Database> index;
  const auto open = [&] {
    index.emplace(path, with_checked_pages({.longest_wait = longest_wait}));
  };
  if (exists(path)) {
    open();
  } else {
    derived.publish(open);
  }
  if (!index) throw StorageError{path, "cannot be written now"};
  index->run_script(
      "PRAGMA page_size = 4096; PRAGMA journal_mode = TRUNCATE; PRAGMA secure_delete = ON");
  return *std::move(index);
}

}  // namespace

SearchIndex::SearchIndex(const Derived& derived)
    : SearchIndex{&derived, open_index(derived, std::chrono::seconds{5})} {
  if (database_.integer("SELECT count(*) FROM sqlite_schema") == 0)
    publish([&] { create_tables(derived.snapshot()); });
  if (!suits(derived.snapshot()))
    throw DamageError{derived.path_of(Derived::Part::search), "is out of date"};
}

SearchIndex SearchIndex::make_private(const Derived& derived, bool copies) {
  try {
    if (copies) {
      SearchIndex copy{nullptr, open_index(derived, std::chrono::seconds{1}).private_copy()};
      if (copy.suits(derived.snapshot())) return copy;
    }
  } catch (const std::runtime_error&) {
    return make_private(derived, false);
  }
  SearchIndex index{nullptr, Database{std::filesystem::path{}}};
  index.create_tables(derived.snapshot());
  return index;
}

void SearchIndex::create_tables(const Snapshot& snapshot) {
  database_.begin();
  database_.run_script(kSearchSchema);
  database_.change("INSERT OR IGNORE INTO state VALUES (1, ?, 0, 0)", {basis_of(snapshot)});
  database_.commit();
}

bool SearchIndex::suits(const Snapshot& snapshot) {
  return database_.integer("SELECT basis = ? FROM state", {basis_of(snapshot)}) != 0;
}

void SearchIndex::publish(const std::function<void()>& step) {
  if (derived_ == nullptr) {
    step();
  } else if (!derived_->publish(step)) {
    throw StorageError{derived_->path_of(Derived::Part::search), "cannot be written now"};
  }
}

// A removal need not wait for the changes. The first step locks the file and opens its journal, so
// a removal that comes in between deletes both, and the changes go to files without a name.
void SearchIndex::write(const std::function<void()>& changes) {
  end_reading();
  publish([&] { database_.change("UPDATE state SET writes = writes + 1"); });
  changes();
  publish([&] { database_.commit(); });
}

std::string SearchIndex::name_of(const CaptureInfo& capture) {
  return fmt::format("{} {}", capture.id, capture.digest);
}

std::vector<std::string> SearchIndex::captures() {
  std::vector<std::string> names;
  database_.query("SELECT name FROM captures ORDER BY number", {},
                  [&](const Row& row) { names.emplace_back(row.text(0)); });
  return names;
}

void SearchIndex::each_url(const std::function<void(std::string_view)>& visit) {
  database_.query("SELECT key FROM urls", {}, [&](const Row& row) { visit(row.text(0)); });
}

void SearchIndex::add_capture(std::string_view name) {
  number_ = database_.integer("SELECT max(number) FROM captures") + 1;
  database_.change("INSERT INTO captures VALUES (?, ?, '', '')", {number_, name});
}

void SearchIndex::set_omissions(const Omissions& omissions) {
  database_.change("UPDATE captures SET left_out = ?, gaps = ? WHERE number = ?",
                   {omissions.kinds, omissions.gaps, number_});
}

void SearchIndex::add_line(const Line& line) {
  std::int64_t file = 0;
  if (!line.file.empty()) {
    file = database_.integer("SELECT id FROM files WHERE digest = ?", {line.file});
    if (file == 0) {
      database_.change("INSERT INTO files VALUES (NULL, ?, ?, 0, '', 'none', '')",
                       {line.file, static_cast<std::int64_t>(line.size)});
      file = database_.integer("SELECT last_insert_rowid()");
    }
  }
  add_run(line.key, file, line.is_from_cache);
}

void SearchIndex::add_unreadable(std::string_view key, std::string_view reason) {
  database_.change("INSERT OR IGNORE INTO files VALUES (NULL, ?1, 0, 0, ?1, '', '')", {reason});
  add_run(key, database_.integer("SELECT id FROM files WHERE digest = ?", {reason}), false);
}

void SearchIndex::add_run(std::string_view key, std::int64_t file, bool is_from_cache) {
  auto url = database_.integer("SELECT id FROM urls WHERE key = ?", {key});
  if (url == 0) {
    if (file == 0) return;  // It has never held a text.
    database_.change("INSERT INTO urls (key) VALUES (?)", {key});
    url = database_.integer("SELECT last_insert_rowid()");
  }
  const Database::Values run{url, file, number_, std::int64_t{is_from_cache}};
  database_.change(
      "UPDATE runs SET last = ?3 WHERE url = ?1 AND file = ?2 AND last >= ?3 - 1 AND "
      "from_cache = ?4",
      run);
  if (database_.integer("SELECT changes()") == 0)
    database_.change("INSERT OR IGNORE INTO runs VALUES (?1, ?2, ?3, ?3, ?4)", run);
}

void SearchIndex::drop_captures(const std::function<bool(const std::string&)>& goes) {
  bool has_dropped = false;
  for (const auto& name : captures()) {
    if (!goes(name)) continue;
    database_.change("DELETE FROM captures WHERE name = ?", {name});
    has_dropped = true;
  }
  if (!has_dropped) return;
  database_.run_script(R"(
    DELETE FROM runs WHERE NOT EXISTS (SELECT 1 FROM captures WHERE number BETWEEN first AND last);
    UPDATE runs SET first = (SELECT min(number) FROM captures WHERE number >= first)
      WHERE first NOT IN (SELECT number FROM captures);
    UPDATE runs SET last = (SELECT max(number) FROM captures WHERE number <= last)
      WHERE last NOT IN (SELECT number FROM captures);
    UPDATE state SET has_unused = 1;
  )");
}

}  // namespace sitekeep::storage
