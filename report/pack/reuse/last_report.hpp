#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/formats/bag.hpp"
#include "common/formats/zip_directory.hpp"
#include "report/pack/reuse/member_notes.hpp"
#include "storage/derived/row_store.hpp"

namespace sitekeep::report {

// A captured file and its text are made again when its address, path, type or bytes change. A
// viewing copy is also made again when one of its links leads elsewhere, or when a file that it
// reads has changed. Apart from its own signature and time-stamp, the new ZIP has the same bytes as
// one that is packed afresh. A capture with --only neither takes members nor lends any.

/// The report that the last capture packed, with the notes on what its members were made from, and
/// the same notes on the report that is being packed. It serves only while its file is untouched,
/// and sitekeep, the language and the reader of PDFs are the same.
class LastReport {
 public:
  /// The object must outlive the writing of the ZIP.
  explicit LastReport(const storage::Snapshot& snapshot);

  /// Before each filling of a bag.
  void begin(std::string_view language, const std::filesystem::path& spool_folder);
  /// After it. Frees what is known of the last report's members, since libzip needs the memory.
  void end();

  // Any thread may call the next four. They throw DamageError.
  /// What add_note() was given under this SHA-256, when the last report was packed.
  [[nodiscard]] std::optional<std::string> note(std::string_view key);
  void add_note(std::string_view key, std::string_view note) { new_notes_.value().add(key, note); }
  /// Puts the member at `path` into the bag as `new_path`, without unpacking it.
  void copy(std::string_view path, const std::string& sha256, BagWriter& bag,
            const std::string& new_path) const;
  [[nodiscard]] std::string read(std::string_view path) const;

  /// Whether the new report may owe anything to the last one.
  [[nodiscard]] bool has_served() const { return has_served_; }
  /// Makes the new report the last one, once it has been read back.
  void remember(const std::filesystem::path& report);
  void forget();

 private:
  void open(const std::filesystem::path& spool_folder);
  [[nodiscard]] const ZipPlace& place_of(std::string_view path) const;

  storage::Derived derived_;
  storage::RowStore rows_{derived_, storage::Derived::Part::notes};
  std::string maker_;  ///< What every member depends on.
  std::optional<File> zip_;
  ZipDirectory directory_;
  /// The hash of each path, and its number.
  std::vector<std::pair<std::size_t, std::size_t>> members_;
  std::optional<MemberNotes> old_notes_;
  std::optional<MemberNotes> new_notes_;
  std::atomic<bool> has_served_ = false;
};

}  // namespace sitekeep::report
