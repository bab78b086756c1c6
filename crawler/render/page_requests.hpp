#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "crawler/browser/tab_pool.hpp"
#include "crawler/stages/variant_rows.hpp"

namespace sitekeep::crawl {

/// The parts of a crawl that rendering works with. They must outlive their users.
struct CrawlParts {
  const Settings& settings;
  const Scope& scope;
  const net::Redactor& redactor;
  storage::OpenCapture& capture;
  Pipeline& pipeline;
  Dispatcher& dispatcher;
  Admission& admission;
  const browser::Session& session;  ///< Of the last login.
};

/// Answers the browser's requests. Each goes through the frontier like any link, ahead of the
/// queue, and is answered from its record in the WARC. So it is fetched once, by the crawl's rules.
class PageRequests {
 public:
  /// Gets a sentence about something that a page asked for, and did not get.
  using Warn = std::function<void(const std::string& page, std::string sentence)>;

  /// The arguments must outlive the object.
  PageRequests(const CrawlParts& crawl, VariantRows& rows, browser::TabPool& tabs, Warn warn);

  /// `depth` is that of the page.
  void take(browser::Request request, int depth);

  /// Gives a job what the page sent with its request.
  void prepare(Job& job);
  /// Answers those who wait for this outcome.
  void on_settled(const Outcome& outcome);

  /// Brings what scripts can read of our cookies, and of a login, up to date.
  void share_cookies();

 private:
  struct Awaited {
    std::vector<std::string> headers;
    std::optional<std::string> body;
    std::vector<browser::Request> requests;
  };

  [[nodiscard]] std::optional<storage::ManifestEntry> refusal(const browser::Request& request,
                                                              const web::Url& url) const;
  [[nodiscard]] bool comes_from_site(const browser::Request& request) const;
  void offer(const browser::Request& request, const web::Url& url, const Admission::Lead& lead);
  /// Returns whether the settled row is one of fetched_without_fields_, and so pending again.
  bool fetch_again_with_fields(const storage::FrontierItem& row);
  void await(browser::Request request, storage::FrontierItem row);
  void answer(const std::vector<browser::Request>& requests, const storage::ManifestEntry& entry);

  CrawlParts crawl_;
  VariantRows& rows_;
  browser::TabPool& tabs_;
  Warn warn_;
  std::map<std::string, Awaited> awaited_;  ///< By key in the frontier.
  /// What a script had asked for before an interruption. Its fields may be secret, and are not
  /// kept.
  std::set<std::string> fetched_without_fields_;
  std::set<std::string> jar_names_;
  int jar_version_ = 0;
  int logins_ = 0;
};

}  // namespace sitekeep::crawl
