#include "storage/record/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <system_error>

#include "common/base/error.hpp"

namespace sitekeep::storage {

std::string_view Row::text(int column) const {
  // Asked for as a text, it would be copied to add a NUL.
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column));
  if (bytes == nullptr) return "";
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_, column))};
}

std::int64_t Row::integer(int column) const { return sqlite3_column_int64(statement_, column); }

double Row::real(int column) const { return sqlite3_column_double(statement_, column); }

void Database::Release::operator()(sqlite3* connection) const noexcept {
  sqlite3_close_v2(connection);
}
void Database::Release::operator()(sqlite3_stmt* statement) const noexcept {
  sqlite3_finalize(statement);
}

Database::Database(std::filesystem::path path, const DatabaseOptions& options)
    : path_{std::move(path)} {
  // Counting its memory costs SQLite a lock for each allocation.
  [[maybe_unused]] static const int kConfigured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* raw = nullptr;
  const int status = sqlite3_open_v2(
      path_.c_str(), &raw,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI,
      options.file_system);
  connection_.reset(raw);  // A failed open can still allocate a handle.
  check(status);
  sqlite3_busy_timeout(raw, static_cast<int>(options.longest_wait.count()));
  if (int reserved = options.reserved_bytes; reserved > 0)
    check(sqlite3_file_control(raw, "main", SQLITE_FCNTL_RESERVE_BYTES, &reserved));
  // The default rollback journal, since WAL needs memory that two hosts cannot share.
  run_script("PRAGMA cache_size = -16000; PRAGMA secure_delete = OFF");
}

Database Database::private_copy() const {
  Database copy{std::filesystem::path{}};
  auto* const backup =
      sqlite3_backup_init(copy.connection_.get(), "main", connection_.get(), "main");
  const int status = backup == nullptr ? SQLITE_ERROR : sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  if (status != SQLITE_DONE) throw StorageError{path_, sqlite3_errstr(status)};
  return copy;
}

void Database::query(const char* sql, Values values, const Visit& visit) {
  auto& kept = statements_[sql];
  if (!kept) {
    sqlite3_stmt* raw = nullptr;
    check(sqlite3_prepare_v3(connection_.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &raw, nullptr));
    kept.reset(raw);
  }
  auto* const statement = kept.get();
  const std::unique_ptr<sqlite3_stmt, decltype(&sqlite3_reset)> reset{statement, &sqlite3_reset};
  int index = 0;
  for (const auto& value : values) {
    if (const auto* text = std::get_if<std::string_view>(&value)) {
      check(sqlite3_bind_text64(statement, ++index, text->empty() ? "" : text->data(), text->size(),
                                SQLITE_STATIC, SQLITE_UTF8));
    } else {
      check(sqlite3_bind_int64(statement, ++index, std::get<std::int64_t>(value)));
    }
  }
  int status = sqlite3_step(statement);
  for (; status == SQLITE_ROW; status = sqlite3_step(statement)) {
    if (visit) visit(Row{statement});
  }
  if (status != SQLITE_DONE) check(status);
}

void Database::begin() {
  if (sqlite3_get_autocommit(connection_.get()) != 0) query("BEGIN IMMEDIATE", {}, {});
}

void Database::change(const char* sql, Values values, const Visit& visit) {
  begin();
  query(sql, values, visit);
}

std::int64_t Database::integer(const char* sql, Values values) {
  std::int64_t value = 0;
  query(sql, values, [&](const Row& row) { value = row.integer(0); });
  return value;
}

void Database::run_script(const char* sql) {
  check(sqlite3_exec(connection_.get(), sql, nullptr, nullptr, nullptr));
}

void Database::commit() {
  if (sqlite3_get_autocommit(connection_.get()) == 0) query("COMMIT", {}, {});
}

void Database::roll_back() {
  if (sqlite3_get_autocommit(connection_.get()) == 0) query("ROLLBACK", {}, {});
}

void Database::check(int status) const {
  if (status == SQLITE_OK) return;
  if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB) throw_damaged_catalog(path_);
  std::string cause = sqlite3_errmsg(connection_.get());
  if (status == SQLITE_BUSY) throw DatabaseBusy{path_, cause};
  if (status == SQLITE_ERROR)
    cause += "; if the catalog is damaged, `sitekeep verify --repair` rebuilds it";
  const int system_error = sqlite3_system_errno(connection_.get());
  if ((status == SQLITE_IOERR || status == SQLITE_CANTOPEN) && system_error != 0) {
    cause += " (" + std::generic_category().message(system_error) + ")";
  }
  throw StorageError{path_, cause};
}

std::string database_uri(const std::filesystem::path& path, std::string_view parameters) {
  std::string uri = "file:";
  for (const unsigned char byte : path.string()) uri += fmt::format("%{:02X}", byte);
  return fmt::format("{}?{}", uri, parameters);
}

void throw_damaged_catalog(const std::filesystem::path& path) {
  throw DamageError{path, "the catalog is damaged; `sitekeep verify --repair` rebuilds it"};
}

}  // namespace sitekeep::storage
