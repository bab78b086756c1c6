#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <mutex>
#include <optional>
#include <span>
#include <string>

#include "storage/derived/derived.hpp"
#include "storage/record/database.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::storage {

/// What a row was derived from.
struct Subject {
  /// A stored entry's bytes, under whichever URL.
  [[nodiscard]] static Subject bytes(const ManifestEntry& entry);
  /// Those bytes under the entry's URL, in its record, and as its line describes them.
  [[nodiscard]] static Subject version(const ManifestEntry& entry);

  std::string slot;     ///< A new row replaces the one in the same slot.
  std::string content;  ///< A row is found only if this is still the same.
};

struct DerivedRow {
  Subject subject;
  std::string reader;  ///< The version of whatever made the value.
  std::string value;
};

/// One part of Derived that holds rows. It is never synced, since each row has a checksum. Nothing
/// here throws: a file that is missing, damaged or busy has no rows, and takes none. Any thread may
/// call.
class RowStore {
 public:
  /// `derived` must outlive the store. The links are looked up for every URL, so their store takes
  /// the file's lock only once, and keeps other writers out for as long as it lives.
  RowStore(const Derived& derived, Derived::Part part) : derived_{derived}, part_{part} {}

  [[nodiscard]] std::optional<std::string> find(const Subject& subject, std::string_view reader);
  /// In one transaction, if Derived::publish() allows it.
  void put(std::span<const DerivedRow> rows);

 private:
  void attempt(const std::function<void()>& work);

  const Derived& derived_;
  Derived::Part part_;
  std::mutex mutex_;
  std::optional<Database> database_;
  bool has_looked_ = false;  ///< Whether find() has tried to open the file.
  bool is_busy_ = false;     ///< Nobody waits for it a second time.
};

/// Makes a new file from some rows of a RowStore's, for Derived::forget(). Throws StorageError.
class RowCopy {
 public:
  /// Nothing is made if there is no such file.
  explicit RowCopy(std::filesystem::path original);

  void keep(const Subject& subject);
  void replace_original();

 private:
  std::filesystem::path path_;
  std::filesystem::path new_path_ = path_.native() + ".new";
  std::optional<Database> original_;
  std::optional<Database> copy_;
};

}  // namespace sitekeep::storage
