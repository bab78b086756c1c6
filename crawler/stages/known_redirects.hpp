#pragma once

#include <map>
#include <set>
#include <string>

#include "crawler/response/job.hpp"
#include "crawler/rules/admission.hpp"
#include "crawler/rules/settings.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// Spares a night the requests for the last crawl's permanent redirects to what it stored. Each
/// origin's longest unasked are asked for, and the others are carried over until something speaks
/// against them. Keeps about 300 bytes for each such redirect in memory.
///
/// A 301 or 308 that is carried over has the source `carried`, and keeps the time of its last
/// request. Each capture asks for a seventh of an origin's known redirects, and for at least ten,
/// so each is checked within seven captures. A redirect is asked for all the same in these cases:
/// - Its answer may not be kept. It has no-store or no-cache, its max-age or Expires has passed, or
///   it is 30 days old.
/// - It may depend on the visitor. It sets a cookie, or has a Vary other than Accept-Encoding and
///   User-Agent.
/// - It steers the crawl, as a seed, robots.txt, a sitemap, a part of a film or a script's request
///   does.
/// - This capture does not store the end of its chain, or the chain has become a circle.
/// - Another redirect of that origin was checked tonight, and gave another answer or none.
/// - It has been asked for since, by `capture --only` or in an import.
/// - The capture is signed in, has --refetch or --only, or has other settings than the last one.
class KnownRedirects {
 public:
  /// `capture` must outlive the object.
  KnownRedirects(const Settings& settings, storage::OpenCapture& capture);

  /// Marks the job as carried, if it may be. A URL that is started again is asked for.
  void prepare(Job& job);

  /// Call it when nothing is pending. Makes pending each carried redirect that does not end at a
  /// stored URL, and all those of an origin where one that was asked for has changed. Returns
  /// whether there were any.
  bool ask_doubtful(Admission& admission);

 private:
  struct Known {
    KnownRedirect redirect;
    bool may_be_carried = true;
  };

  void read_last_crawl();
  void choose_turns();
  /// The origins on which a known redirect has given another answer tonight.
  [[nodiscard]] std::set<std::string> changed_origins();
  [[nodiscard]] bool ends_at_stored(storage::ManifestEntry entry);

  storage::OpenCapture& capture_;
  std::map<std::string, Known> known_;  ///< By URL.
  bool is_resumed_ = capture_.run().warc_size > 0;
};

}  // namespace sitekeep::crawl
