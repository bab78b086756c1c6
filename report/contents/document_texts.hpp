#pragma once

#include <string_view>

#include "common/content/document.hpp"
#include "storage/record/manifest.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// The words of a stored file, whose `bytes` are given. Those of a PDF or an office file are kept
/// in the archive's texts/, if that can be written, so that each is parsed once. Any thread may
/// call.
[[nodiscard]] content::Document words_of(const storage::Snapshot& snapshot,
                                         const storage::ManifestEntry& entry,
                                         std::string_view bytes);

}  // namespace sitekeep::report
