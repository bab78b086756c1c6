#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "common/base/scratch_folder.hpp"
#include "report/search/query.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

struct SearchRequest {
  std::string text;
  std::string from;  ///< Only what stood at some time from here to `to`. Either may be empty.
  std::string to;
  std::string url_pattern;
  std::size_t skip = 0;
  std::size_t limit = 20;
};

/// One URL, and one unbroken stretch of captures in which it held the words.
struct Hit {
  std::string url;
  std::string variant;
  std::string title;
  Snippet snippet;
  const storage::CaptureInfo* first_seen = nullptr;
  const storage::CaptureInfo* last_seen = nullptr;
  const storage::CaptureInfo* gone_by = nullptr;
  bool apart = false;  ///< The words were all there, but not in a row.
};

struct Unsearched {
  std::string url;  ///< Or "captures/ID", for a whole capture.
  const storage::CaptureInfo* capture = nullptr;
  std::string reason;
};

struct SearchResult {
  std::vector<Hit> hits;  ///< The best first, and those of one URL together.
  std::size_t total = 0;
  std::vector<Unsearched> unsearched;
  bool met_damage = false;
};

/// Searches one archive through its search.sqlite, which it brings up to date. Where that cannot be
/// written, it keeps a temporary copy. It takes no lock on the archive. Any thread may call.
class Searcher {
 public:
  /// The result points into `history`. Throws std::invalid_argument or StorageError.
  [[nodiscard]] SearchResult search(const storage::Snapshot& snapshot, const SearchRequest& request,
                                    const Progress& progress);

 private:
  std::mutex mutex_;
  std::optional<ScratchFolder> scratch_;
};

}  // namespace sitekeep::report
