#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/custody/erasure_target.hpp"
#include "storage/writer/why_kept.hpp"
#include "storage/writer/writer.hpp"

namespace sitekeep::storage {

struct ErasureRequest {
  const ErasureTarget& target;
  std::vector<std::string> urls;  ///< Never to be captured again. None if only words are erased.
  bool address_too = false;
  bool despite_retention = false;
};

struct ErasurePlan {
  std::map<std::string, std::set<std::string>> versions;  ///< By URL: the digest of each that goes.
  std::set<std::string> same_bytes;           ///< Other URLs that have one of them, and keep it.
  std::map<std::string, std::string> unread;  ///< By URL: why it could not be searched.
  std::set<std::string> captures;
  /// Below captures/: those that hold the address or the words, each with the URLs of such lines.
  std::map<std::string, std::set<std::string>> lists;
  /// By what the manifests call its record: a line for each text that may get a redacted copy.
  std::map<std::string, ManifestEntry> texts;
  Unwanted unwanted;
};

/// Writes nothing. Throws Forbidden, or DamageError if a file that may hold the content cannot be
/// read.
[[nodiscard]] ErasurePlan plan_erasure(const Snapshot& snapshot, const ErasureRequest& request,
                                       const Progress& progress);

/// Carries out a plan that was made on Writer::begin_removal(). `entry` says who does it, and why.
LedgerEntry erase(Writer& writer, const ErasureRequest& request, const ErasurePlan& plan,
                  LedgerEntry entry);

/// A line of a list without the erased addresses or words. Nothing if the line is about such an
/// address.
[[nodiscard]] std::optional<std::string> line_without_addresses(std::string_view line,
                                                                const ErasureRequest& request);

}  // namespace sitekeep::storage
