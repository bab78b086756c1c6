#pragma once

#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "common/base/progress.hpp"
#include "report/search/coverage.hpp"
#include "report/search/query.hpp"
#include "storage/derived/search_index.hpp"
#include "storage/record/snapshot.hpp"

namespace sitekeep::report {

struct SearchRequest {
  std::string text;
  std::string from;  ///< Only what stood at some time from here to `to`. Either may be empty.
  std::string to;
  std::string url_pattern;
  std::size_t skip = 0;
  std::size_t limit = 20;
  bool finds_address = false;  ///< If the text is an address, the page there is a hit too.
};

/// One URL, and one unbroken stretch of captures in which it held the words.
///
/// A capture that did not check the URL neither breaks nor extends the stretch. An answer of 401 or
/// 403 ends it, since a visitor cannot read the page. When the words leave a page's text and stay
/// in its data, one hit ends and another begins. An unwanted word rules a page out only if it
/// stands in the title or the text.
struct Hit {
  std::string url;
  std::string variant;
  std::string title;
  Snippet snippet;
  const storage::CaptureInfo* first_seen = nullptr;
  const storage::CaptureInfo* last_seen = nullptr;
  const storage::CaptureInfo* gone_by = nullptr;
  /// The capture that the snippet comes from: the last one of the period that read the URL.
  const storage::CaptureInfo* quoted = nullptr;
  bool apart = false;       ///< The words were all there, but not in a row.
  bool in_data = false;     ///< They stood in the page's data, and not in its text.
  bool by_address = false;  ///< It is the page at the typed address, and has no snippet.

  /// Whether the newest whole capture, or a later one, saw it, and none saw it gone.
  [[nodiscard]] bool is_still_there(const storage::Snapshot& snapshot) const;
};

struct Unsearched {
  std::string url;  ///< Or "captures/ID", for a whole capture.
  const storage::CaptureInfo* capture = nullptr;
  std::string reason;
  bool is_partly = false;
};

struct SearchResult {
  std::vector<Hit> hits;  ///< The best first, and those of one URL together.
  std::size_t total = 0;
  /// The other reading that doubts_in_query() gives. Without one, and without hits, the query
  /// with_any_endings().
  std::string respelled;
  std::size_t total_if_respelled = 0;
  Coverage coverage;                   ///< Without the captures that are damaged.
  std::vector<Unsearched> unsearched;  ///< In the period.
  std::set<std::string> left_out;      ///< Each unsearched_kind() that the period holds.
  std::vector<std::string> gaps;       ///< The first few of the last capture that has any.
  /// The typed address names this URL, of which the period has no stored version.
  std::string unstored_url;
  bool met_damage = false;
  bool matches_no_url = false;  ///< The request's pattern fits no URL that has a text.
};

/// Searches one archive through its index, which it brings up to date. Where that cannot be
/// written, it keeps a private one. Any thread may call.
///
/// The index holds the words of each distinct text once. Only searches update it, so captures do
/// not pay for it. It is built again if it is damaged, or if sitekeep was upgraded. The private one
/// has no name on the disk, and also serves while an erasure is at work.
class Searcher {
 public:
  /// The result points into `snapshot`. Throws std::invalid_argument or StorageError, and
  /// ArchiveBusy if something has been removed since the snapshot was taken.
  [[nodiscard]] SearchResult search(const storage::Snapshot& snapshot, const SearchRequest& request,
                                    const Progress& progress);

 private:
  std::mutex mutex_;
  std::optional<storage::SearchIndex> private_index_;
};

}  // namespace sitekeep::report
