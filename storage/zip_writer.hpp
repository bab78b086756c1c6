#pragma once

#include <filesystem>
#include <mutex>
#include <string>

#include "storage/file.hpp"
#include "storage/parallel.hpp"
#include "storage/sorted_spool.hpp"
#include "storage/spool.hpp"
#include "storage/timestamp.hpp"
#include "storage/zip_entry.hpp"

namespace sitekeep::storage {

/// Builds a ZIP in two steps, so that compression runs on many threads: add() puts each entry's
/// packed data in a spool, and write() copies them out. The same entries give the same bytes, in
/// whatever order they were added. Memory use hardly grows with their number. Throws StorageError.
class ZipWriter {
 public:
  /// `spool_folder` needs a little more room than the ZIP itself.
  explicit ZipWriter(std::filesystem::path spool_folder) : spool_folder_{std::move(spool_folder)} {}

  /// `name` is UTF-8. Any thread may call. Returns the entry's size.
  std::uint64_t add(std::string name, const ByteSource& source,
                    ZipMethod method = ZipMethod::smaller);

  /// Writes the entries, sorted by name and dated `time`, to an empty file. Does not sync it.
  /// `advance` hears of the bytes written.
  void write(File& target, Timestamp time, const Advance& advance);

  [[nodiscard]] const std::filesystem::path& spool_folder() const { return spool_folder_; }

 private:
  std::filesystem::path spool_folder_;
  std::mutex mutex_;
  Spool spool_{spool_folder_};
  /// By name: each entry's facts, and where its packed data lies in `spool_`.
  SortedSpool entries_{spool_folder_};
};

}  // namespace sitekeep::storage
