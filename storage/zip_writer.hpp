#pragma once

#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "storage/file.hpp"
#include "storage/parallel.hpp"
#include "storage/spool.hpp"
#include "storage/timestamp.hpp"
#include "storage/zip_entry.hpp"

namespace sitekeep::storage {

/// Builds a ZIP in two steps, so that compression runs on many threads while libzip writes on one:
/// add() puts each entry's packed data in a spool, and write() copies them out. The same entries
/// give the same bytes, in whatever order they were added. Throws StorageError.
class ZipWriter {
 public:
  struct Entry {
    struct Extent {
      std::uint64_t offset;
      std::size_t length;
    };

    std::string name;
    ZipEntryFacts facts;
    std::vector<Extent> extents;  ///< Where the packed data lies in the spool.
  };

  /// `spool_folder` needs as much room as the ZIP itself.
  explicit ZipWriter(std::filesystem::path spool_folder) : spool_{std::move(spool_folder)} {}

  /// `name` is UTF-8. Any thread may call. Returns the entry's size.
  std::uint64_t add(std::string name, const ByteSource& source,
                    ZipMethod method = ZipMethod::smaller);

  /// Writes the entries, sorted by name and dated `time`, to an empty file that is not in append
  /// mode. Does not sync it. `advance` hears of the bytes written.
  void write(File& target, Timestamp time, const Advance& advance);

 private:
  std::mutex mutex_;
  Spool spool_;
  std::vector<Entry> entries_;
};

}  // namespace sitekeep::storage
