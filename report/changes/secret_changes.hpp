#pragma once

#include <set>
#include <string>
#include <unordered_map>

#include "common/net/redaction.hpp"
#include "report/changes/change_finder.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

/// A capture compares exact bytes, but its changes.jsonl goes into reports. This makes each line
/// fit for that: it then leads only to redacted copies, and holds no secret and no digest of one.
class SecretChanges {
 public:
  /// `snapshot` is exact. The arguments must outlive the object.
  SecretChanges(const storage::Snapshot& snapshot, const net::Redactor& redactor)
      : snapshot_{snapshot}, secrets_{redactor.known_secrets()} {}

  /// Takes in a line of the new capture.
  void note(const storage::ManifestEntry& now);
  /// The same baseline, of which this takes in each version that is asked for.
  [[nodiscard]] Baseline watch(const Baseline& baseline);

  /// Returns whether the line touched on a secret.
  bool clean(Change& change);

 private:
  void note_earlier(const storage::ManifestEntry& entry);
  /// Whether a version that was stored without knowledge of tonight's secrets holds one.
  [[nodiscard]] bool holds_unmarked_secret(const Version& version) const;
  /// Returns whether the earlier version or its address held a secret.
  bool clean_earlier(Change& change);
  /// A path is made from the address, and holds its digest.
  void rename_earlier(const std::string& url, const std::optional<Version>& version,
                      std::string_view variant, std::string& path);

  const storage::Snapshot& snapshot_;
  content::SecretSearch secrets_;
  // Only lines that hold a secret: by their key, and by the record with their bytes.
  std::unordered_map<std::string, storage::ManifestEntry> now_;
  std::unordered_map<std::string, storage::ManifestEntry> earlier_;
  std::unordered_map<std::string, std::string> shown_urls_;
  std::set<std::string> paths_;  ///< Of the earlier versions that have been renamed.
};

}  // namespace sitekeep::report
