#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/custody/erasure_request.hpp"
#include "storage/custody/erasure_scan.hpp"
#include "storage/writer/why_kept.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

// Each record is overwritten by a filler of the same length, so no offset moves. The screenshots of
// an erased version go with it. So do the latest files, the catalog's free pages, derived/, tmp/
// and each report that held the content. In set-aside/, a file that holds it is deleted, but a WARC
// loses only those records.
//
// --address-too also takes the address, its title and its fingerprint out of the captures' lists,
// seeds and settings. The manifest's other lines still give the root, and the other lists then rest
// on the ledger. Another address that contains the erased one is named as left. Entries of the
// ledger are never rewritten, and neither is a capture.json of format 1.

/// The versions of one URL that go, by their digests. It has none if only a request or a failed
/// attempt goes.
struct ErasedVersions {
  std::set<std::string> redacted;   ///< A copy without the words stays.
  std::set<std::string> extracted;  ///< Of a document, such a copy of its text stays.
  std::set<std::string> destroyed;
};

struct ErasurePlan {
  Unwanted unwanted;
  std::map<std::string, ErasedVersions> versions;  ///< By URL.
  std::set<std::string> captures;
  /// By what the manifests call its record: a line for each version that gets a redacted copy.
  std::map<std::string, ManifestEntry> copies;
  std::set<std::string> alerts;  ///< The waiting alerts that change, relative to the archive.
  WordFindings words;

  // What stays.
  std::set<std::string> same_bytes;  ///< Other URLs that have one of the versions.
  /// Below captures/: the lists that hold the address or the words, each with the URLs of such
  /// lines. They stay unless they are in `unwanted` too.
  std::map<std::string, std::set<std::string>> lists;
  std::map<std::string, std::string> left;  ///< By path: why it keeps the address or the words.
  std::vector<KeptBecause> held;            ///< With `except_held`.

  [[nodiscard]] std::set<std::string> holds() const;  ///< The names of those in `held`.
};

/// Writes nothing. Throws Forbidden, or DamageError if a file that may hold the content cannot be
/// read.
[[nodiscard]] ErasurePlan plan_erasure(const Snapshot& snapshot, const ErasureRequest& request,
                                       const Progress& progress);

/// Carries out a plan that was made on Writer::begin_removal(). `entry` says who does it, and why.
LedgerEntry erase(Writer& writer, const ErasureRequest& request, const ErasurePlan& plan,
                  LedgerEntry entry);

/// The copy that stays of the version in that record, if one does.
[[nodiscard]] std::optional<content::RedactedFile> redacted_copy(const Archive& archive,
                                                                 const ErasureRequest& request,
                                                                 const Unwanted::Record& record,
                                                                 const ManifestEntry& line);
/// The Content-Type of that copy.
[[nodiscard]] std::string type_of_copy(const ManifestEntry& line, bool is_extracted);

/// The erasures that left something because of the last hold of this name.
[[nodiscard]] std::vector<const LedgerEntry*> erasures_owed(const Ledger& ledger,
                                                            const std::string& hold);

}  // namespace sitekeep::storage
