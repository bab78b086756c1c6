#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "storage/archive.hpp"
#include "storage/database.hpp"
#include "storage/manifest.hpp"

namespace sitekeep::storage {

/// What the finished captures last knew of a URL that one of them stored.
struct Latest {
  std::string capture;  ///< The last capture that stored it.
  ManifestEntry entry;  ///< Its line there.
  /// A later capture's line, if the server has since said that it is gone, moved or forbidden.
  std::optional<ManifestEntry> absence;
};

/// Whether the entry is the server's word that the URL is gone, moved or forbidden.
[[nodiscard]] bool shows_absence(const ManifestEntry& entry);

/// Whether the entry's bytes were taken from disk, so that its capture says nothing of the site.
[[nodiscard]] bool is_from_cache(const ManifestEntry& entry);

/// Equal for two entries that give the same answer: the same bytes, or the same status and target.
[[nodiscard]] std::string content_key(const ManifestEntry& entry);

/// Whether an imported entry is known to be newer than `known`. Within one second, what sitekeep
/// fetched itself stands.
[[nodiscard]] bool is_newer_import(const ManifestEntry& imported, const ManifestEntry& known);

/// The catalog's index of the finished captures. It keeps each URL's versions as intervals, so
/// an unchanged capture adds one row.
class History {
 public:
  struct ChainEnd {
    std::string id;  ///< Empty in a new archive.
    std::uint64_t sequence = 0;
    std::string digest;
  };

  /// `catalog` must outlive the history.
  explicit History(Database& catalog) : catalog_{catalog} {}

  /// Indexes each finished capture that is not indexed yet, and commits. Returns a sentence for
  /// each one that is too damaged to read.
  std::vector<std::string> update(const Archive& archive);

  [[nodiscard]] ChainEnd chain_end();
  /// The id of the capture that the next one follows up: the last that is no import or, failing
  /// that, the import with the newest dates. Empty in a new archive.
  [[nodiscard]] std::string last_crawl(const Archive& archive);
  [[nodiscard]] std::optional<Latest> latest(std::string_view url);
  /// The last version that did not come from a cache, unless the URL was gone after it.
  [[nodiscard]] std::optional<Latest> last_fetched(std::string_view url);
  /// In the bytewise order of the URLs. `visit` may write to other tables.
  void each_latest(const std::function<void(const Latest&)>& visit);

 private:
  void index(const std::string& capture, const ManifestEntry& entry);
  void index_import(const std::string& capture, const ManifestEntry& entry);

  Database& catalog_;
};

}  // namespace sitekeep::storage
