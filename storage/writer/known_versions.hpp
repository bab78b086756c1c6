#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "storage/record/manifest.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::storage {

/// A cache from one crawl to the next: notes on each version that it stored or confirmed, and the
/// stamps of its WARC and its file. One that is missing, damaged or of another build is empty.
class KnownVersions {
 public:
  /// Against silent rot, each version is due to be read once in this many crawls.
  static constexpr std::uint64_t kCrawlsPerCheck = 7;

  /// `archive` must outlive the object.
  explicit KnownVersions(const Snapshot& snapshot);
  ~KnownVersions();

  // Any thread may call these two, with a stored entry.
  [[nodiscard]] std::optional<std::string> notes_on(const ManifestEntry& version) const;
  /// Whether its record and its file are as they were last seen, and are not due.
  [[nodiscard]] bool is_untouched(const ManifestEntry& version) const;

  /// For the next crawl. Tonight the version's record and file were written, read, or untouched.
  void add(const ManifestEntry& version, std::string_view notes, bool is_untouched);
  /// Puts what was added in place of the cache, once all files are published. Throws StorageError.
  void save();

 private:
  struct Slot {
    std::uint64_t key = 0;
    std::uint64_t offset = 0;
    std::uint64_t file_stamp = 0;
    std::uint32_t size = 0;  ///< Of the row: the version's identity, and the notes.
    std::uint32_t crc = 0;
  };

  void load();
  [[nodiscard]] const Slot* slot_of(std::string_view identity) const;
  /// As it was when this crawl first asked.
  [[nodiscard]] std::uint64_t warc_stamp(const std::string& file) const;
  void flush();

  const Snapshot& snapshot_;
  std::optional<File> file_;
  std::vector<Slot> slots_;  ///< Sorted.
  std::map<std::string, std::uint64_t> warcs_before_;
  std::uint64_t crawls_ = 0;

  mutable std::mutex mutex_;
  mutable std::map<std::string, std::uint64_t> warcs_;
  std::optional<File> next_file_;
  std::deque<Slot> next_slots_;
  std::string unwritten_;
  std::uint64_t next_size_ = 0;
};

}  // namespace sitekeep::storage
