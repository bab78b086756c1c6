#pragma once

#include "common/base/progress.hpp"
#include "common/content/ignore_rules.hpp"
#include "common/net/redaction.hpp"
#include "report/changes/noise/ask_twice.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::report {

/// Compares an open capture with the archive's past. `progress` may throw to abort.
class CompareStep {
 public:
  /// The arguments must outlive the object.
  CompareStep(storage::OpenCapture& capture, const content::IgnoreRules& rules)
      : capture_{capture}, rules_{rules} {}

  /// Learns which places vary by themselves, and puts them in the capture's info. For a crawl that
  /// has fetched all else, and has not written its manifest.
  void ask_twice(const Listing& listing, const AskAgain& ask, const Progress& progress);

  /// Writes changes.jsonl for a capture whose manifest is written and that is not closed, and puts
  /// the totals and the rules in its info. After an interruption it starts afresh.
  void write_changes(const net::Redactor& redactor, const Progress& progress);

 private:
  storage::OpenCapture& capture_;
  const content::IgnoreRules& rules_;
  std::unordered_set<std::string> known_cosmetic_;
};

/// Whether a closed capture tells a reader something that the one before did not: it is the first,
/// something changed, or it could not see something that the one before could.
///
/// So a lasting gap is news only once. An interrupted capture that found a change has news, because
/// no later capture lists that change again.
[[nodiscard]] bool has_news(const storage::Snapshot& snapshot, const storage::CaptureInfo& info);

}  // namespace sitekeep::report
