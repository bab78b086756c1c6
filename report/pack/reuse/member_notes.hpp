#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "common/base/spool.hpp"
#include "storage/derived/row_store.hpp"

namespace sitekeep::report {

/// The notes on the members of one report, each under a digest. They lie in a spool, and Derived
/// keeps that in a few long rows. Any thread may call add() or find(). Throws StorageError.
class MemberNotes {
 public:
  explicit MemberNotes(std::filesystem::path spool_folder) : spool_{std::move(spool_folder)} {}

  /// `key` is a SHA-256 in its 32 bytes.
  void add(std::string_view key, std::string_view note);
  /// `report` tells these notes from those of any other. Returns their size in bytes.
  std::uint64_t save(storage::RowStore& rows, const std::string& report) const;

  /// Takes what save() has kept, which costs 16 bytes of memory for each note. False if a row is
  /// lost.
  [[nodiscard]] bool load(storage::RowStore& rows, const std::string& report, std::uint64_t size);
  /// Among those that were loaded.
  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;

 private:
  mutable std::mutex mutex_;
  Spool spool_;
  /// The first bytes of each key, and where its note lies.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> offsets_;
};

}  // namespace sitekeep::report
