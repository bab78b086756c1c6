#pragma once

#include <future>
#include <list>
#include <map>
#include <string>
#include <vector>

#include "crawler/render/browser_cookies.hpp"
#include "crawler/render/page_requests.hpp"

namespace sitekeep::crawl {

/// Answers the requests of pages that are only checked. What the capture does not hold is fetched
/// by the crawl's rules, once, and is not kept. So the choice of samples leaves no trace in a
/// manifest.
class SampleRequests {
 public:
  /// `lack` hears of each script or data of the site's own that a page did not get. The arguments
  /// must outlive the object.
  SampleRequests(const CrawlParts& crawl, BrowserCookies& cookies, PageRequests::Warn lack)
      : crawl_{crawl}, cookies_{cookies}, lack_{std::move(lack)} {}

  void take(browser::Request request);
  /// Passes on the answers that have come.
  void advance();

 private:
  struct Fetch {
    std::string key;  ///< Empty for a robots.txt.
    web::Url url;
    std::future<net::Exchange> exchange;
    std::vector<browser::Request> requests;
    std::string origin;  ///< Of a robots.txt: whose it is.
    int hops = 0;
    Clock::time_point started_at = Clock::now();
  };

  void fetch(browser::Request request, const web::Url& url);
  /// Returns false if the origin's robots.txt is not known yet.
  bool ask_robots(browser::Request& request, const web::Url& url);
  void finish(Fetch& fetch);
  void learn_robots(Fetch& fetch, const std::optional<net::Exchange>& exchange);
  void refuse(const browser::Request& request, const web::Url& url, std::string_view why);

  CrawlParts crawl_;
  BrowserCookies& cookies_;
  PageRequests::Warn lack_;
  std::list<Fetch> fetches_;
  std::map<std::string, std::optional<browser::Response>> answers_;
  std::size_t answered_bytes_ = 0;
  /// Of the origins that the crawl has not met. Nothing if it could not be read.
  std::map<std::string, std::optional<web::Robots>> robots_;
};

}  // namespace sitekeep::crawl
