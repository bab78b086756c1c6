#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "common/base/timestamp.hpp"
#include "report/words/words.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

using Captures = std::vector<const storage::CaptureInfo*>;

/// What an archive can say of a period.
///
/// A capture covers the time until the next one. If that is more than half a rhythm late, the
/// capture covers only one rhythm, and the rest is missed. The rhythm is a day, unless the archive
/// has regularly been captured less often.
struct Coverage {
  /// A stretch of time that no capture covers. It may reach beyond the period.
  struct Miss {
    enum class Why { before_first, no_run, after_last, expired, future };

    Why why = Why::no_run;
    /// When the capture before it began. For the future, the present moment. May be empty.
    std::string from;
    /// When the capture after it began. May be empty.
    std::string to;
    bool may_be_lost = false;  ///< Whether a capture of that time may have been made, and lost.
  };

  /// Those that began in the period. If none did, the one that covers all of it.
  Captures captures;
  /// These, and the one that tells what stood as the period began, even if it is too old to cover
  /// that; and the partial captures since then. In the snapshot's order.
  Captures consulted;
  std::vector<Miss> misses;  ///< The oldest first.
  /// What `review --night` has said of the nights that are missed in the period.
  std::vector<const storage::LedgerEntry*> explanations;
  std::chrono::seconds rhythm = std::chrono::days{1};
  std::size_t undated = 0;  ///< Imports that no period includes.
};

/// `from` and `to` are as format_time() writes them, or empty for an open end. It reads nothing but
/// capture.json. The result points into `snapshot`.
[[nodiscard]] Coverage coverage_of(const storage::Snapshot& snapshot, const std::string& from,
                                   const std::string& to, Timestamp now);

/// A sentence for each thing that the period lacks. Many misses of one kind share a sentence.
[[nodiscard]] std::vector<std::string> notes_on_period(const Coverage& coverage,
                                                       const Words& words);

/// A sentence for each thing that these captures lack: gaps, unchecked URLs, erasures and the like.
[[nodiscard]] std::vector<std::string> notes_on_captures(const storage::Snapshot& snapshot,
                                                         const Captures& captures,
                                                         const Words& words);

}  // namespace sitekeep::report
