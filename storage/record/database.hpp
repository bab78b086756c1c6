#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <unordered_map>
#include <variant>
#include "common/base/error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace sitekeep::storage {

/// A result row. Its texts are valid only during the visit.
class Row {
 public:
  explicit Row(sqlite3_stmt* statement) : statement_{statement} {}
  [[nodiscard]] std::string_view text(int column) const;
  [[nodiscard]] std::int64_t integer(int column) const;
  [[nodiscard]] double real(int column) const;

 private:
  sqlite3_stmt* statement_;
};

/// Another connection held the file's lock for too long.
class DatabaseBusy : public StorageError {
 public:
  using StorageError::StorageError;
};

struct DatabaseOptions {
  std::chrono::milliseconds longest_wait = std::chrono::minutes{2};  ///< For the file's lock.
  const char* file_system = nullptr;  ///< The name of a VFS, if not the usual one.
  int reserved_bytes = 0;             ///< Left to that VFS at the end of each page of a new file.
};

/// One SQLite connection. Changes gather in a transaction until commit(), and are dropped on
/// destruction. Not thread-safe. Throws DamageError if the file is corrupt, else StorageError.
class Database {
 public:
  using Values = std::initializer_list<std::variant<std::int64_t, std::string_view>>;
  using Visit = std::function<void(const Row&)>;

  /// An empty path opens a private temporary database.
  explicit Database(std::filesystem::path path, const DatabaseOptions& options = {});

  /// A private temporary database with the same content.
  [[nodiscard]] Database private_copy() const;

  /// `sql` must be a literal: the prepared statement is kept under its address. So `visit` must
  /// not run the same statement.
  void query(const char* sql, Values values, const Visit& visit);
  /// A statement that writes. `visit` gets the rows of its RETURNING clause.
  void change(const char* sql, Values values = {}, const Visit& visit = {});
  /// The first column of the last row, or 0.
  [[nodiscard]] std::int64_t integer(const char* sql, Values values = {});
  /// Several statements, run as they are.
  void run_script(const char* sql);

  /// Starts a transaction, as change() does, unless one is open.
  void begin();
  /// Makes all changes survive power loss.
  void commit();
  void roll_back();

 private:
  struct Release {
    void operator()(sqlite3* connection) const noexcept;
    void operator()(sqlite3_stmt* statement) const noexcept;
  };
  void check(int status) const;

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, Release> connection_;
  std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, Release>> statements_;
};

/// The name by which a Database opens `path` with parameters, such as "mode=ro".
[[nodiscard]] std::string database_uri(const std::filesystem::path& path,
                                       std::string_view parameters);

/// For a value that SQLite keeps, but that makes no sense.
[[noreturn]] void throw_damaged_catalog(const std::filesystem::path& path = "catalog.sqlite");

}  // namespace sitekeep::storage
