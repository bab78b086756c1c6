#pragma once

#include "crawler/rules/admission.hpp"
#include "crawler/stages/examiner.hpp"
#include "storage/writer/open_capture.hpp"

namespace sitekeep::crawl {

/// The searches for more URLs that are made, one after another, whenever none is pending.
///
/// Sitemaps come from robots.txt and /sitemap.xml. A URL that the last capture stored and nothing
/// links to now is asked for once more, unless its token has expired. Pages and documents in the
/// seed's folder are then watched for as long as they answer.
class Sweeps {
 public:
  /// The arguments must outlive the object.
  Sweeps(const Settings& settings, const Scope& scope, const Views& views,
         storage::OpenCapture& capture, Admission& admission, const Examiner& examiner)
      : settings_{settings},
        scope_{scope},
        views_{views},
        capture_{capture},
        admission_{admission},
        examiner_{examiner} {}

  /// Makes the next sweep. Returns false if all have been made.
  bool next();
  void begin_again() { capture_.run().sweeps = 0; }

 private:
  /// Such a capture looks for no more pages.
  [[nodiscard]] bool is_partial() const { return !settings_.scope.only.empty(); }

  /// Only now, since the seeds' redirects decide the scope, and a limit should favour linked pages.
  void add_sitemaps();
  /// A URL that was sent through a gate that sets a cookie may answer now.
  void pass_gates_again();
  /// Lists what an earlier capture reached through a URL that this one could not read.
  void list_hidden();
  /// Asks for what an earlier capture stored and nothing links to now.
  void ask_once_more();
  /// Marks what only looks as if it were captured; see false_answers.hpp.
  void mark_false_answers();
  /// Says which documents on other hosts are new to the archive, but not to the site.
  void explain_new_documents();

  const Settings& settings_;
  const Scope& scope_;
  const Views& views_;
  storage::OpenCapture& capture_;
  Admission& admission_;
  const Examiner& examiner_;
};

}  // namespace sitekeep::crawl
