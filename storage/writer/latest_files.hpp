#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "storage/record/manifest.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

/// What it takes to bring one URL's file in pages/ or assets/ up to date.
struct StagedFile {
  std::string path;                 ///< Relative to the archive.
  std::filesystem::path temporary;  ///< The new bytes; empty if the file has them already.
  /// The file at `path` holds bytes that no sound record holds, so it must be kept.
  bool keep_present = false;
  /// The URL's file under its former media type, which the record still holds.
  std::string obsolete;
};

/// Compares the entry's file with the entry and, if it differs, has `content` write the right
/// bytes to tmp/. `previous` is the URL's last stored version, or null. It may also be the same
/// file under another address, and then the two share their bytes on disk. Any thread may call.
[[nodiscard]] StagedFile stage_file(const Snapshot& snapshot, const ManifestEntry& entry,
                                    const ManifestEntry* previous,
                                    const std::function<void(const ByteSink&)>& content);

/// Gives staged bytes their name. Returns where a file that stood in the way went, if one did.
/// Call it only once the entry is committed, and while holding the archive's lock.
std::optional<std::string> publish_file(const Writer& writer, const StagedFile& staged);

/// Drops staged bytes that are not to be published.
void discard_file(StagedFile& staged);

/// Moves a file to a free name below set-aside/, and returns that, relative to the archive.
std::string set_file_aside(const Writer& writer, const std::string& path);

}  // namespace sitekeep::storage
