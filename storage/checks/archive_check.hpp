#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "common/base/problem.hpp"
#include "common/base/progress.hpp"
#include "storage/record/snapshot.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

// What is compared with what:
// - Each capture.json with the next capture's `previous` and `sequence`, with the catalog, and with
//   its own signature and time-stamp.
// - A capture's other files with their digests in capture.json, and the manifest's lines with
//   `root`.
// - Each entry of the ledger with the next, and with the captures that name it.
// - Each WARC record with its checksums, and with each line of a manifest that rests on it. A
//   damaged record does not hide those after it.
// - pages/ and assets/ with the latest stored version of each URL.
// - The catalog with SQLite's own check, and with one that is built afresh.
//
// If only the catalog disagrees with the newest capture, the check cannot tell which is wrong. A
// repair with that capture's digest as `expected` settles it. A repair leaves foreign files alone,
// and also a file whose record is lost, since that is the last good copy.

/// One version of a URL that its WARC record no longer gives back.
struct Loss {
  std::string url;
  std::string sha256;
  std::vector<std::string> captures;  ///< Those that rest on the record, oldest first.
  std::string copy;  ///< A file or a record that still holds these bytes, or an empty text.
};

/// What an archive holds, and what is wrong with it. Paths are relative to the archive.
struct ArchiveVerdict {
  std::vector<Problem> problems;  ///< After a repair, those that remain.
  std::vector<Loss> losses;
  std::vector<Problem> repaired;        ///< Each with what was done, as its message.
  std::vector<std::string> foreign;     ///< In a folder of ours, and not on record.
  std::vector<std::string> unfinished;  ///< Capture ids.
  std::vector<std::string> notes;       ///< Sentences on what could not be checked or kept.
  std::vector<std::string> removed;     ///< A phrase for each entry that removed something.
  std::string ledger_digest;
  std::string newest_id;
  std::string newest_digest;
  std::uint64_t captures = 0;
  std::uint64_t records = 0;
  std::uint64_t files = 0;  ///< Of pages/ and assets/.
};

/// Whether the folder is an archive, or what is left of one.
[[nodiscard]] bool looks_like_archive(const std::filesystem::path& folder);

/// Reads every record of every finished capture, their chain, pages/, assets/ and the catalog.
/// Each of `expected` must be the digest of a capture. Takes no lock and writes nothing, so a
/// capture may run meanwhile. Throws StorageError for a newer format.
[[nodiscard]] ArchiveVerdict check_archive(const Snapshot& snapshot,
                                           const std::vector<std::string>& expected,
                                           const Progress& progress);

/// Checks, and restores what the WARCs can give back of pages/, assets/ and the
/// catalog. Never alters captures/; what it replaces goes to set-aside/.  The writer needs a job.
[[nodiscard]] ArchiveVerdict repair_archive(const Writer& writer,
                                            const std::vector<std::string>& expected,
                                            const Progress& progress);

}  // namespace sitekeep::storage
