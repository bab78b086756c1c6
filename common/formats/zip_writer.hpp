#pragma once

#include <deque>
#include <filesystem>
#include <mutex>
#include <string>
#include <vector>

#include "common/base/file.hpp"
#include "common/base/progress.hpp"
#include "common/base/spool.hpp"
#include "common/base/timestamp.hpp"
#include "common/formats/zip_directory.hpp"
#include "common/formats/zip_entry.hpp"

namespace sitekeep {

/// An entry whose data is ready, in a spool.
struct PackedEntry {
  std::string name;
  ZipEntryFacts facts;
  std::vector<std::pair<std::uint64_t, std::size_t>> extents;  ///< Offset and length.
  const File* file = nullptr;  ///< That holds the extents, if the spool does not.
};

/// Builds a ZIP in two steps, so that compression runs on many threads: add() puts each entry's
/// packed data in a spool, and write() hands them to libzip. The same entries give the same bytes,
/// in whatever order they were added. Each takes about 700 bytes of memory. Throws StorageError.
class ZipWriter {
 public:
  /// `spool_folder` needs a little more room than the ZIP itself.
  explicit ZipWriter(std::filesystem::path spool_folder) : spool_folder_{std::move(spool_folder)} {}

  /// `name` is UTF-8. Any thread may call. Returns the entry's size.
  std::uint64_t add(std::string name, const ByteSource& source,
                    ZipMethod method = ZipMethod::smaller);

  /// The same for an entry of another ZIP, whose data is neither unpacked nor checked. `zip` must
  /// stay open until write().
  void add_packed(std::string name, const File& zip, const ZipPlace& place);

  /// Writes the entries, sorted by name and dated `time`, to an empty file. Does not sync it.
  void write(File& target, Timestamp time, const Progress& progress);

  [[nodiscard]] const std::filesystem::path& spool_folder() const { return spool_folder_; }

 private:
  std::filesystem::path spool_folder_;
  std::mutex mutex_;
  Spool spool_{spool_folder_};
  std::deque<PackedEntry> entries_;
};

}  // namespace sitekeep
