#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "storage/custody/erasure_target.hpp"
#include "storage/custody/removal.hpp"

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
  std::set<std::string> lists;  ///< Below captures/: those that hold the address, or the words.
  std::vector<std::string> reports;

  std::map<std::string, RecordLocation>
      records;  ///< By what the manifests call them: where they lie.
  std::map<std::string, ManifestEntry>
      texts;  ///< By the same: a line for each that may get a redacted copy.
  Chores chores;
};

/// Writes nothing. Throws Forbidden, or DamageError if a file that may hold the content cannot be
/// read.
[[nodiscard]] ErasurePlan plan_erasure(const Archive& archive, const ErasureRequest& request,
                                       const Progress& progress);

/// `entry` says who does it, and why.
LedgerEntry erase(Removal& removal, const ErasureRequest& request, const ErasurePlan& plan,
                  LedgerEntry entry);

/// A line of a list without the erased addresses or words. Nothing if the line is about such an
/// address.
[[nodiscard]] std::optional<std::string> line_without_addresses(std::string_view line,
                                                                const ErasureRequest& request);

}  // namespace sitekeep::storage
