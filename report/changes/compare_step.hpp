#pragma once

#include "common/base/progress.hpp"
#include "common/content/ignore_rules.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::report {

/// Writes changes.jsonl for a capture whose manifest is written and that is not closed, and puts
/// the totals and `rules` in its info. After an interruption it starts afresh. `progress` may throw
/// to abort.
void write_changes(storage::OpenCapture& capture, const content::IgnoreRules& rules,
                   const Progress& progress);

/// Whether a closed capture tells a reader something that the one before did not: it is the first,
/// something changed, or it could not see something that the one before could.
[[nodiscard]] bool has_news(const storage::Snapshot& snapshot, const storage::CaptureInfo& info);

}  // namespace sitekeep::report
