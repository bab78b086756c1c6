#pragma once

#include <string_view>

#include "cli/options/command.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::cli {

/// What to say if the archive that a settings file names holds nothing.
[[nodiscard]] std::string no_capture_yet(const std::filesystem::path& archive);

/// The archive that a reading command means: --archive, or else the current folder. Throws
/// std::invalid_argument if that is no archive.
[[nodiscard]] storage::Archive existing_archive(const CommonOptions& common);

/// The finished capture that --capture names, or the newest if `id` is empty. Throws
/// std::invalid_argument for an unknown id, and StorageError if no capture has finished.
[[nodiscard]] storage::CaptureInfo choose_capture(const storage::Snapshot& snapshot,
                                                  std::string_view id);

/// Throws std::runtime_error, naming the entry, if the capture has expired.
void refuse_expired(const storage::Snapshot& snapshot, const std::string& id);

}  // namespace sitekeep::cli
