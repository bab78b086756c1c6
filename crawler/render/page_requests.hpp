#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "crawler/render/browser_cookies.hpp"
#include "crawler/stages/variant_rows.hpp"

namespace sitekeep::crawl {

/// Answers the browser's requests. Each goes through the frontier like any link, ahead of the
/// queue, and is answered from its record in the WARC. So it is fetched once, by the crawl's rules.
///
/// A URL thus has one answer in a capture, whatever header fields a later request sends. The
/// capture warns if a script fetched a linked page first, and the server says that its answer
/// varies.
class PageRequests {
 public:
  /// Gets a sentence about something that a page asked for, and did not get.
  using Warn = std::function<void(const std::string& page, std::string sentence)>;

  /// The arguments must outlive the object.
  PageRequests(const CrawlParts& crawl, VariantRows& rows, BrowserCookies& cookies, Warn warn);

  /// `depth` is that of the page.
  void take(browser::Request request, int depth);

  /// Gives a job what the page sent with its request.
  void prepare(Job& job);
  /// Answers those who wait for this outcome.
  void on_settled(const Outcome& outcome);

 private:
  struct Awaited {
    std::vector<std::string> headers;
    std::optional<std::string> body;
    std::vector<browser::Request> requests;
  };

  void offer(const browser::Request& request, const web::Url& url, const Admission::Lead& lead);
  /// Returns whether the settled row is one of fetched_without_fields_, and so pending again.
  bool fetch_again_with_fields(const storage::FrontierItem& row);
  void await(browser::Request request, storage::FrontierItem row);
  void answer(const std::vector<browser::Request>& requests, const storage::ManifestEntry& entry);

  CrawlParts crawl_;
  VariantRows& rows_;
  BrowserCookies& cookies_;
  Warn warn_;
  std::map<std::string, Awaited> awaited_;  ///< By key in the frontier.
  /// What a script had asked for before an interruption. Its fields may be secret, and are not
  /// kept.
  std::set<std::string> fetched_without_fields_;
};

}  // namespace sitekeep::crawl
