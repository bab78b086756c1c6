#pragma once

#include <string>

#include "crawler/response/outcome.hpp"
#include "crawler/rules/admission.hpp"
#include "crawler/stages/visitor_cookies.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Decides what a seed, a page or a redirect leads on to, and offers that for admission.
class LinkFollower {
 public:
  /// The arguments must outlive the object.
  LinkFollower(const Settings& settings, Scope& scope, storage::OpenCapture& capture,
               Admission& admission, const VisitorCookies& cookies)
      : settings_{settings},
        scope_{scope},
        capture_{capture},
        admission_{admission},
        cookies_{cookies} {}

  /// Adds the seeds, and takes up the redirects that they gave before a restart.
  void add_seeds();

  /// Offers the outcome's links or its redirect's target. A redirect that keeps coming back turns
  /// the entry into a failure. Returns true if it is a redirect to itself that deserves another
  /// try.
  bool follow(Outcome& outcome);

 private:
  void follow_links(const Outcome& outcome);
  /// Offers a link that is no asset, with what it promises.
  void offer_link(const web::Link& link, const Admission::Lead& lead);
  [[nodiscard]] bool leads_only_away(const Outcome& outcome) const;
  bool follow_redirect(Outcome& outcome);
  /// Returns whether the scope grew.
  bool follow_seed(const web::Url& from, const web::Url& to);
  void reconsider_skipped();
  [[nodiscard]] std::optional<storage::ManifestEntry> settled_entry(const std::string& url);
  [[nodiscard]] bool is_echo(const Outcome& outcome);
  [[nodiscard]] bool leads_to(std::string url, const std::string& goal);

  const Settings& settings_;
  Scope& scope_;
  storage::OpenCapture& capture_;
  Admission& admission_;
  const VisitorCookies& cookies_;
};

}  // namespace sitekeep::crawl
