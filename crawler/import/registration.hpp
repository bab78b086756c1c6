#pragma once

#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "crawler/import/visits.hpp"
#include "storage/writer/writer.hpp"

/// Puts what was read into the archive.  The writer needs a job.
namespace sitekeep::ingest {

// An import's id is the time of the import, and its place in the chain is the end. Everywhere else
// it stands at its original dates. It has no changes.jsonl, since an earlier import may yet arrive.
// The next capture is compared with each URL's newest version.
//
// A file in pages/ is replaced only by a version with a later date. A version without a date, or
// dated in the future, replaces nothing, comes first in the history, and is never the answer to
// --at.
//
// URLs on other hosts than the archive's site are kept as `offsite`, and an input with nothing of
// that site gets a warning. An import does not set the seeds that `capture` expects. Unless the
// input is our own, its seed is a guess: the first page that it stored.

/// Throws ArchiveBusy while a capture is unfinished, since pages/ then holds files that the
/// catalog does not know yet. Throws DamageError if the ledger may have lost an erasure. Completes
/// pages/ after an import that was killed.
void prepare_for_import(const storage::Writer& writer);

/// The captures that hold, between them, every answer of the visit with its date, and every file
/// that it does not adopt. Empty if the visit has anything new.
[[nodiscard]] std::vector<std::string> captures_holding(const storage::Snapshot& snapshot,
                                                        const ImportedVisit& visit);

struct Registered {
  std::vector<storage::CaptureInfo> captures;
  std::uint64_t newest_files = 0;  ///< URLs whose file in pages/ or assets/ is now the import's.
  std::vector<std::string> warnings;
  /// Why pages/ or the catalog lags behind the new captures; the next import catches up.
  std::string unfinished;
};

/// Makes a capture of each visit. `info` has what they share, and the id of the first, whose
/// folder in `staging` holds the WARC. All bytes are written before the first rename into the
/// archive. `progress` may throw to abort until then.
Registered register_visits(const storage::Writer& writer, const storage::Archive& staging,
                           const storage::CaptureInfo& info, std::vector<ImportedVisit> visits,
                           const Progress& progress);

}  // namespace sitekeep::ingest
