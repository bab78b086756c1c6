#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include "common/base/file.hpp"
#include "common/base/progress.hpp"
#include "common/base/sorted_spool.hpp"
#include "common/base/spool.hpp"
#include "common/base/timestamp.hpp"
#include "common/formats/zip_directory.hpp"
#include "common/formats/zip_entry.hpp"

namespace sitekeep {

/// An entry whose data is ready.
struct PackedEntry {
  ZipEntryFacts facts;
  std::uint64_t offset = 0;    ///< Where its data starts.
  const File* file = nullptr;  ///< That holds the data, if the spool does not.
};

/// The offset and length of each piece of an entry's data in the spool.
using SpoolExtents = std::vector<std::pair<std::uint64_t, std::uint64_t>>;

/// Builds a ZIP in two steps, so that compression runs on many threads: add() puts each entry's
/// packed data in a spool, and write() hands them to libzip. The same entries give the same bytes,
/// in whatever order they were added. Until write() their list lies in a spool too; then each takes
/// about 500 bytes of memory, nearly all of it in libzip. Throws StorageError.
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
  void list(std::string name, const PackedEntry& entry);

  std::filesystem::path spool_folder_;
  std::mutex mutex_;
  Spool spool_{spool_folder_};
  SortedSpool entries_{spool_folder_};  ///< Each name, with the bytes of its PackedEntry.
  /// By their first offsets, the few entries whose data came in several pieces.
  std::map<std::uint64_t, SpoolExtents> scattered_;
};

}  // namespace sitekeep
