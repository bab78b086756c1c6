#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/record/database.hpp"
#include "storage/record/latest.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::storage {

/// What ties a capture into the chain.
struct ChainLink {
  std::string id;
  std::uint64_t sequence = 0;
  std::string digest;
};

/// The catalog's note of each finished capture, and of each URL's Latest. It spares a crawl the
/// reading of every manifest, and remembers a capture that is later removed.
class HistoryIndex {
 public:
  /// `catalog` must outlive the index. It holds lines as the manifests do, and gives them with the
  /// snapshot's removals applied.
  HistoryIndex(Database& catalog, Snapshot snapshot)
      : catalog_{catalog}, snapshot_{std::move(snapshot)} {}

  /// Indexes each finished capture that is not indexed yet, and commits. Returns a sentence for
  /// each one that is too damaged to read.
  std::vector<std::string> update();

  using EntrySource = std::function<void(const std::function<void(const ManifestEntry&)>&)>;
  /// Indexes the capture that was just finished, from entries that are at hand, and commits.
  void add(const CaptureInfo& capture, const EntrySource& entries);

  /// Reads every manifest again, as after an expiry, and does not commit.
  void index_afresh();

  /// Notes a capture, without its URLs.
  void remember(const ChainLink& capture);
  /// The newest first.
  [[nodiscard]] std::vector<ChainLink> chain();
  /// Empty in a new archive.
  [[nodiscard]] ChainLink chain_end();
  /// The id of the capture that the next one follows up: the last crawl of the whole site or,
  /// failing that, the import with the newest dates. Empty in a new archive.
  [[nodiscard]] std::string last_crawl();
  [[nodiscard]] std::optional<Latest> latest(std::string_view url);
  /// In the bytewise order of the URLs. `visit` may write to other tables.
  void each_latest(const std::function<void(const Latest&)>& visit);
  /// The same, as the manifests list them: with what has been erased since.
  void each_as_listed(const std::function<void(const Latest&)>& visit);
  /// As each_latest(), for the URLs that are not in the frontier.
  void each_unmet(const std::function<void(const Latest&)>& visit);

 private:
  [[nodiscard]] std::optional<Latest> as_listed(std::string_view url);
  void index(const CaptureInfo& capture, const ManifestEntry& entry);
  /// Returns false if the manifest is not as it was written.
  bool index(const CaptureInfo& capture);
  [[nodiscard]] std::optional<Latest> without_removed(Latest latest) const;

  Database& catalog_;
  Snapshot snapshot_;
};

}  // namespace sitekeep::storage
