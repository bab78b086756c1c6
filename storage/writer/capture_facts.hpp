#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "storage/record/archive.hpp"
#include "storage/record/capture_info.hpp"

namespace sitekeep::storage {

/// Who vouches for a capture on its night. Either may be absent.
struct Witnesses {
  /// Gives a detached signature of the content.
  std::function<std::string(std::string_view)> sign;
  /// Gives a time-stamp of the content, or nothing if none can be had.
  std::function<std::optional<std::string>(std::string_view)> stamp;
};

/// Finishes the folder of a capture whose lists and WARC are written, and stand in `info.files`.
/// It salts the manifest's lines that have no salt, and writes details.json, any signature and
/// time-stamp, and last capture.json, which makes the capture a finished one. `info` gets what that
/// file says, and its digest. `before_commit` is called before each file gets its name. After a
/// crash, call it again.
void write_capture_facts(const Archive& archive, CaptureInfo& info, const Witnesses& witnesses,
                         const std::function<void()>& before_commit);

}  // namespace sitekeep::storage
