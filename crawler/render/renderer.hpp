#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "crawler/render/page_requests.hpp"
#include "crawler/render/rendered_files.hpp"
#include "crawler/render/sample_requests.hpp"

namespace sitekeep::crawl {

/// Has stored pages opened in the browser: to be kept as they are rendered, or as samples. A page
/// that is to be kept gets a pending row in the frontier, so an interrupted capture takes it up
/// again. The writer calls it.
///
/// A page that is still busy when its time is up, or is longer than --render-scrolls, is stored as
/// it was, with a warning. It is `render_incomplete` if it still says "Loading…", if
/// --render-wait-for never matched, or if the time did not suffice for its clicks or the rows of a
/// list.
///
/// A rendering may have been taken too early. So if it lacks text that the last one had, the page
/// is rendered once more with a longer wait, and the fuller one is kept. A page that tries to go to
/// another address stays, with a warning, and that address is followed as a link.
///
/// Each page starts with an empty localStorage and sessionStorage, apart from what a login has left
/// there. Cookies and IndexedDB are shared.
class Renderer {
 public:
  /// What came of opening a page.
  struct Visit {
    const browser::Rendering& rendering;
    storage::FrontierItem page;  ///< As it was served.
    bool is_kept = false;
    bool has_fetched_data = false;
    std::vector<std::string> lacks;  ///< Sentences about what the page did not get.
  };
  /// Is called before the page's links are followed. Returns the DOM's `newly_drawn`.
  using OnVisit = std::function<bool(const Visit&)>;

  /// With --render it starts the browser, and throws what TabPool::start() does. The arguments must
  /// outlive the object.
  Renderer(const CrawlParts& crawl, LinkFollower& follower, VariantRows::Settle settle,
           OnVisit on_visit);

  /// Starts the browser, if it has not been tried. See obstacle().
  [[nodiscard]] bool has_browser();
  /// Why there is no browser, as a BrowserCheck's `cause`; or empty.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }

  // These two need has_browser().
  void keep(const storage::FrontierItem& page);
  /// The page has its `line`, but need not be settled.
  void sample(const storage::FrontierItem& page, browser::Purpose purpose) {
    samples_.emplace_back(page, purpose);
  }

  /// Serves the browser, and gives free tabs their next pages. Returns false if nothing is left
  /// to open.
  bool advance();

  /// To be called for each job before it starts.
  void prepare(Job& job);
  /// To be told of each outcome, once it is settled.
  void on_settled(const Outcome& outcome);

 private:
  struct Page {
    storage::FrontierItem row;  ///< The DOM's or, of a sample, the page's own.
    bool is_sample = false;
    bool has_fetched_data = false;
    std::vector<std::string> warnings;
    std::vector<std::string> frames;
    std::set<std::string> playlists;
    std::optional<browser::Rendering> doubted;  ///< While it is rendered once more.
  };

  void start_pages();
  /// Returns false if the row has to wait.
  bool start_page(const storage::FrontierItem& row);
  void warn(const std::string& address, std::string sentence);
  void take(browser::Request request);
  /// A film is captured, but its player gets no playlist, and so asks for no segment.
  void withhold_playlist(browser::Request& request);
  void take(browser::Rendering rendering);

  CrawlParts crawl_;
  OnVisit on_visit_;
  VariantRows rows_;
  browser::TabPool tabs_;
  BrowserCookies cookies_{crawl_, tabs_};
  PageRequests requests_;
  SampleRequests sample_requests_;
  ClickFollower clicks_{crawl_};
  RenderedFiles files_;
  bool has_tried_browser_ = false;
  std::string obstacle_;
  std::deque<std::pair<storage::FrontierItem, browser::Purpose>> samples_;
  std::map<std::string, Page> open_pages_;  ///< By address.
  std::int64_t last_turn_ = 0;
  bool may_have_more_ = true;
};

}  // namespace sitekeep::crawl
