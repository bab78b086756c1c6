#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "common/base/problem.hpp"
#include "common/base/progress.hpp"
#include "common/formats/file_set.hpp"
#include "report/signing/night_proof.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::report {

// A ZIP is read by its central directory, and bytes that no entry refers to are ignored. It is
// `malformed` if an entry is encrypted, is neither stored nor deflated, or disagrees with the
// directory. An entry that is larger than declared is `unsafe`, like a device, a pipe or a name
// that could escape the folder. A capture.json, or one line of a list, above 67 MB is refused.

/// What a report says of itself, and what is wrong with it. A text is empty if it cannot be told.
struct Verdict {
  std::vector<Problem> problems;
  std::string seal;
  std::string capture_digest;
  std::string capture_id;
  std::string site;
  Attestations attestations;             ///< Of the bag.
  std::vector<CheckedCapture> captures;  ///< Each capture.json that it holds.
  std::uint64_t files = 0;
  std::uint64_t bytes = 0;
  /// Earlier versions that the report says were damaged in the archive or hold a secret, and lacks.
  std::vector<std::string> unavailable;
  /// A phrase for each ledger entry by which it lacks something. No capture digest vouches for
  /// those.
  std::vector<std::string> removed;
  /// The URLs, with any variant, whose lines no capture digest covers: those that pass for what was
  /// captured, and those that say that they are redacted or erased.
  std::vector<std::string> unproved;
  std::vector<std::string> unproved_copies;
  /// The links that an audit's chains lack. No signature of a night reaches past one.
  std::vector<std::string> withheld_links;
  /// The URLs, with any variant, that hold a secret: those with a redacted copy, and the others.
  std::vector<std::string> redacted;
  std::vector<std::string> withheld;
  bool is_of_search = false;  ///< An exhibit that says what a search found. No digest proves that.
  /// Only of an audit: sentences on its period, on each site's chain, and on what that cannot show.
  std::vector<std::string> audit;
  /// A sentence for each kind of page that a WACZ does not list.
  std::vector<std::string> left_out;

  /// Adds a manifest's line to one of those two, if it belongs there.
  void note_secret(const storage::ManifestEntry& entry);
};

/// Checks a report's ZIP, its unpacked bag, or the folder that holds just that bag: the bag's
/// manifests, the capture's files against capture.json, and each captured file against
/// manifest.jsonl or legacy.jsonl. Each of `expected` must be the seal or the capture digest.
/// With `trust`, it must bear a trusted signature or time-stamp, or each of its captures must.
/// Writes nothing. Throws StorageError if there is no report at `path`, or it cannot be read.
[[nodiscard]] Verdict verify_report(const std::filesystem::path& path,
                                    const std::vector<std::string>& expected = {},
                                    const Progress& progress = {},
                                    const std::filesystem::path& trust = {});

/// The ZIP or the folder at `path`. Throws StorageError.
[[nodiscard]] std::unique_ptr<FileSet> open_report(const std::filesystem::path& path);

/// verify_report for what open_report gave.
[[nodiscard]] Verdict verify_report(const FileSet& files, const std::filesystem::path& path,
                                    const std::vector<std::string>& expected,
                                    const Progress& progress, const std::filesystem::path& trust);

}  // namespace sitekeep::report
