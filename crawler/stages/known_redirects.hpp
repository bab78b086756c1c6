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
