#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "common/formats/header_fields.hpp"
#include "storage/record/manifest.hpp"

namespace sitekeep::ingest {

/// A file that may stand in for a request. It matched its record when find() read it; whoever
/// reads it again should compare `sha256`.
struct CachedPage {
  std::filesystem::path file;  ///< Absolute, with symbolic links resolved.
  storage::Source source;      ///< `cache` for a fingerprinted file, else `legacy`.
  std::string sha256;
  std::string content_type;  ///< As in a header. Empty if neither record nor name tells.
  std::string fetched_at;    ///< Empty if the record has no time.
  std::string cache_path;    ///< Relative to the cache, as "pages/guide.html".
  HeaderFields headers;      ///< Of its response, where the cache still has that.
};

/// A regular file in the cache's pages/. `entry.record` is left for the caller to fill.
struct CacheFile {
  std::filesystem::path file;
  storage::LegacyEntry entry;
};

/// A folder of pages that were fetched earlier, by sitekeep or by an older crawler.
/// Nothing in the folder is ever changed. Every `url` is the
/// href of a canonical Url. Immutable, so any thread may use it.
///
/// For each URL, the first of these is taken:
/// - Its fingerprinted file in pages/ or assets/, if the bytes match its record. That is the latest
///   record in the folder's finished captures, or one with a `sha256` in a legacy manifest.
/// - A legacy file, if legacy_claims.hpp allows it, and any recorded `sha256` and `size` match.
/// - The network. The legacy file stays, and the report says why it was refused.
///
/// Every regular file in pages/, adopted or not, enters the WARC as a resource record, and gets a
/// line in legacy.jsonl. pages/ itself may not be a symbolic link.
///
/// A legacy cache holds no header but the Content-Type. So its pages have no `filename`, and links
/// that only a Link or Refresh header gave are not followed. A signed-in crawl fetches a cached
/// page that shows a login form or lacks --logged-in-text.
class ReusableCache {
 public:
  /// Whether the file at `cache_path` was stored for `url` in this capture.
  using WasAdopted = std::function<bool(const std::string& url, const std::string& cache_path)>;

  /// Reads the manifests and lists pages/. Throws std::invalid_argument if `folder` is no folder.
  ReusableCache(const std::filesystem::path& folder, bool keep_session_ids);
  ReusableCache(ReusableCache&& other) noexcept;
  ReusableCache& operator=(ReusableCache&& other) noexcept;
  ~ReusableCache();

  /// Sentences about the cache as a whole, such as a broken manifest.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

  /// False if find() is sure to find nothing. No I/O.
  [[nodiscard]] bool may_have(const std::string& url) const;

  /// Reads the URL's file and checks it against its record.
  [[nodiscard]] std::optional<CachedPage> find(const std::string& url) const;

  /// Reads every regular file that pages/ held at construction, in the order of their paths. Each
  /// that was not adopted has a reason, a message and its own report_path. Throws StorageError.
  [[nodiscard]] std::vector<CacheFile> files(const WasAdopted& was_adopted) const;

  /// A sentence for each refusal that files() cannot show, as of a record whose path is missing or
  /// leads outside pages/, or of a file that cannot be read.
  [[nodiscard]] std::vector<std::string> refused_records() const;

 private:
  struct State;
  std::unique_ptr<const State> state_;
};

/// For the types that sniffing the bytes cannot be relied on to find; else empty.
[[nodiscard]] std::string type_by_extension(const std::filesystem::path& file);

}  // namespace sitekeep::ingest
