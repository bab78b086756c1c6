#include "storage/derived/row_store.hpp"

#include <fmt/format.h>
#include <libdeflate.h>

#include <chrono>
#include <utility>

#include "common/base/error.hpp"

namespace sitekeep::storage {
namespace {

/// The pages are large, since a night reads long rows in about the order in which they were
/// written. The journal stays in memory. A kill can then tear the file, which the checksums notice.
Database open_rows(const std::filesystem::path& path) {
  Database rows{path, {.longest_wait = std::chrono::milliseconds{250}}};
  rows.run_script(
      "PRAGMA page_size = 32768; PRAGMA cache_size = -4000; PRAGMA synchronous = OFF; PRAGMA "
      "journal_mode = MEMORY");
  return rows;
}

void begin_rows(Database& rows) {
  rows.change(
      "CREATE TABLE IF NOT EXISTS rows "
      "(slot INTEGER UNIQUE, crc INTEGER, content TEXT, reader TEXT, value TEXT)");
}

std::int64_t slot_of(const Subject& subject) {
  return static_cast<std::int64_t>(std::hash<std::string>{}(subject.slot));
}

std::int64_t crc_of(std::initializer_list<std::string_view> parts) {
  std::uint32_t crc = 0;
  for (const auto part : parts) {
    if (!part.empty()) crc = libdeflate_crc32(crc, part.data(), part.size());
  }
  return crc;
}

/// Calls `visit` with the reader and the value of the subject's row, if there is a sound one.
void read_row(Database& rows, const Subject& subject,
              const std::function<void(std::string_view, std::string_view)>& visit) {
  rows.query("SELECT crc, content, reader, value FROM rows WHERE slot = ?", {slot_of(subject)},
             [&](const Row& row) {
               if (row.text(1) == subject.content &&
                   row.integer(0) == crc_of({subject.content, row.text(2), row.text(3)}))
                 visit(row.text(2), row.text(3));
             });
}

void write_row(Database& rows, const Subject& subject, std::string_view reader,
               std::string_view value) {
  rows.change(
      "REPLACE INTO rows VALUES (?, ?, ?, ?, ?)",
      {slot_of(subject), crc_of({subject.content, reader, value}), subject.content, reader, value});
}

/// A file that another process has only just created has no table yet.
bool has_rows(Database& rows) { return rows.integer("SELECT count(*) FROM sqlite_schema") > 0; }

}  // namespace

Subject Subject::bytes(const ManifestEntry& entry) { return {entry.sha256, entry.sha256}; }

Subject Subject::version(const ManifestEntry& entry) {
  const auto& record = entry.content_record();
  return {entry.path,
          fmt::format("{}\n{} {}:{} {} {}\n{}\n{}", entry.path, entry.sha256, record.file,
                      record.offset, entry.media_type, entry.charset, entry.filename, entry.title)};
}

void RowStore::attempt(const std::function<void()>& work) {
  const std::scoped_lock lock{mutex_};
  if (is_busy_) return;
  try {
    work();
  } catch (const DatabaseBusy&) {
    database_.reset();
    is_busy_ = true;
  } catch (const std::runtime_error&) {
    database_.reset();
    derived_.discard(part_);
  }
}

std::optional<std::string> RowStore::find(const Subject& subject, std::string_view reader) {
  std::optional<std::string> found;
  attempt([&] {
    if (!std::exchange(has_looked_, true) && !database_ && exists(derived_.path_of(part_))) {
      database_ = open_rows(derived_.path_of(part_));
      if (part_ == Derived::Part::links) database_->run_script("BEGIN");
      if (!has_rows(*database_)) database_.reset();
    }
    if (!database_) return;
    read_row(*database_, subject, [&](std::string_view its_reader, std::string_view value) {
      if (its_reader == reader) found = value;
    });
  });
  return found;
}

void RowStore::put(std::span<const DerivedRow> rows) {
  if (rows.empty()) return;
  attempt([&] {
    derived_.publish([&] {
      if (!database_) database_ = open_rows(derived_.path_of(part_));
      database_->commit();  // Ends the reading.
      begin_rows(*database_);
      for (const auto& row : rows) write_row(*database_, row.subject, row.reader, row.value);
      database_->commit();
      if (part_ == Derived::Part::links) database_->run_script("BEGIN");
    });
  });
}

RowCopy::RowCopy(std::filesystem::path original) : path_{std::move(original)} {
  if (!exists(path_)) return;
  original_ = open_rows(path_);
  original_->run_script("BEGIN");
  std::filesystem::remove(new_path_);
  copy_ = open_rows(new_path_);
  begin_rows(*copy_);
}

void RowCopy::keep(const Subject& subject) {
  if (!original_ || !copy_) return;
  read_row(*original_, subject, [&](std::string_view reader, std::string_view value) {
    write_row(*copy_, subject, reader, value);
  });
}

void RowCopy::replace_original() {
  if (!copy_) return;
  copy_->commit();
  copy_.reset();
  original_.reset();
  rename_over(new_path_, path_);
}

}  // namespace sitekeep::storage
