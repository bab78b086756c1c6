#pragma once

#include <future>
#include <list>
#include <string>
#include <vector>

#include "crawler/journeys/journey_pages.hpp"
#include "crawler/journeys/typed_secrets.hpp"
#include "crawler/render/page_requests.hpp"

namespace sitekeep::crawl {

/// Answers the requests of one journey. What a page or a script gets may depend on the steps
/// before, so those requests are sent anew each time, with the journey's cookies. Their exchanges
/// go into the WARC, and into no manifest. Styles, scripts and pictures go through the crawl.
///
/// A journey starts with empty storage and no cookies, or with the crawl's if that is signed in or
/// has --render. An exchange that holds a secret is not recorded, and the body of a POST never is.
///
/// A POST that --follow-post does not allow fails its step. If it is a script's and goes to another
/// host, as a tracker's does, the journey goes on without it, and the capture warns. A step also
/// fails if the site refuses a page or data that it asks for, or if only a POST gives its download.
class JourneyRequests {
 public:
  /// `start` is the journey's first page in the frontier. The references must outlive the object.
  JourneyRequests(const CrawlParts& crawl, VariantRows& rows, browser::TabPool& tabs,
                  browser::Replay& replay, std::string start);

  void take(browser::Request request);
  /// Passes on the answers that have come.
  void advance();
  [[nodiscard]] PageRequests& files() { return files_; }

  /// Why the journey was stopped, as a phrase; or empty.
  [[nodiscard]] const std::string& obstacle() const { return obstacle_; }
  [[nodiscard]] const JourneyPages::Notes& notes() const { return notes_; }

 private:
  struct Fetch {
    browser::Request request;
    web::Url url;
    std::vector<std::string> cookies;
    std::future<net::Exchange> exchange;  ///< Not valid while it waits for a robots.txt.
    Clock::time_point started_at = Clock::now();
  };

  /// Why the crawl's rules keep a request from being sent, as a sentence; or empty.
  [[nodiscard]] std::string objection_to(const browser::Request& request,
                                         const web::Url& url) const;
  void ask_for_robots(const web::Url& url);
  /// Returns whether the fetch is over.
  bool advance(Fetch& fetch);
  void finish(Fetch& fetch, const net::Exchange& exchange);
  /// Has the crawl fetch it, unless that would put a secret into the manifest.
  void pass_to_crawl(browser::Request request);
  /// The crawl stores a download or a film. The page stays, and its player gets nothing to play.
  void leave_to_crawl(browser::Request request);
  /// Whether a step has failed without it.
  [[nodiscard]] bool is_vital(const browser::Request& request, const web::Url& url) const;
  /// `why` is a sentence.
  void note_lack(const browser::Request& request, const web::Url& url, std::string_view why);
  void refuse(const browser::Request& request, const web::Url& url, std::string_view why);

  CrawlParts crawl_;
  browser::Replay& replay_;
  TypedSecrets secrets_{*replay_.journey};
  std::string start_;
  BrowserCookies cookies_;
  PageRequests files_;
  std::list<Fetch> fetches_;
  std::string obstacle_;
  JourneyPages::Notes notes_;
};

}  // namespace sitekeep::crawl
