#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "crawler/render/renderer.hpp"

namespace sitekeep::crawl {

/// What a browser has shown of one page, beyond what the capture holds.
struct Additions {
  std::string url;
  std::string served;  ///< Equal for pages that say the same without script.
  /// Each text, link and file, after a letter that tells which it is.
  std::set<std::string> items;
  bool has_fetched_data = false;
  bool is_kept = false;  ///< The capture has its DOM.
  /// A sentence, if the page may have more to show; otherwise empty.
  std::string doubt;

  /// False if its scripts have at most put what was served in the place of "Loading…".
  [[nodiscard]] bool shows_more() const;
};

/// `page` is the line of the server's bytes. `kept` are the items that only a stored DOM has
/// brought into the capture: they count on every page.
[[nodiscard]] Additions find_additions(const CrawlParts& crawl, const storage::ManifestEntry& page,
                                       const Renderer::Visit& visit,
                                       const std::set<std::string>& kept);

enum class Finding {
  nothing,
  common,  ///< Only what is the same on every page, such as a consent banner.
  labels,  ///< Also a few words that one page alone has shown, and no data has brought.
  own,     ///< Words, links or files of a page's own.
};

/// Judges what scripts add to the pages of a site. No I/O.
class AdditionJudge {
 public:
  /// Takes in a page of any kind.
  void note(const Additions& page);
  /// `pages` are those of one kind, and must have been noted.
  [[nodiscard]] Finding judge(const std::vector<Additions>& pages) const;

 private:
  /// For each item: up to two of the Additions::served that have shown it.
  std::map<std::string, std::set<std::string>> shown_by_;
};

}  // namespace sitekeep::crawl
