#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "crawler/stages/pipeline.hpp"

namespace sitekeep::crawl {

/// Gives each URL the cookies of a fresh visitor who has followed links to it, so that one
/// `?lang=en` does not turn the whole site English.
///
/// A cookie that looks like a session id stands for all that the server remembers of the crawl, and
/// would show in breadcrumbs and "recently viewed". So a page gets it only if it fails without.
///
/// Cookies are never saved: a resumed run asks again for the URLs that set them.
///
/// If several ways lead to a URL, the one that sets the fewest cookies counts. Signed in or with
/// --render, all requests share one jar instead.
///
/// Referer is the seed, or only its origin for another site, since the true one would depend on the
/// order of fetching. libcurl sends at most 150 cookies, of 8,190 bytes in all, and a warning names
/// each request that lacked some.
class VisitorCookies {
 public:
  /// The arguments must outlive the object.
  VisitorCookies(storage::Frontier& frontier, Pipeline& pipeline, const Examiner& examiner)
      : frontier_{frontier}, pipeline_{pipeline}, examiner_{examiner} {}

  /// Notes which seed an earlier run of this capture got cookies from.
  void resume(const std::vector<web::Url>& seeds);

  void prepare(Job& job);

  /// Whether the job is to be fetched again, now with its session.
  [[nodiscard]] bool needs_session(const Outcome& outcome);

  /// The cookies of a visitor who came by `setter`, with the session.
  [[nodiscard]] std::vector<std::string> all_from(const std::string& setter);

  /// Takes in the cookies that a response has set. The job's `setter` is then that of its links.
  void take(const Outcome& outcome);

  /// Whether a visitor who came by `setter` sends other cookies than one who came from a seed.
  [[nodiscard]] bool are_own(const std::string& setter) const;

  /// The lines of the jar of a visitor who has just read this page.
  [[nodiscard]] std::vector<std::string> after_reading(const storage::FrontierItem& page);

 private:
  struct Cookie {
    std::string line;
    bool is_session = false;
    bool operator==(const Cookie&) const = default;
  };
  struct Jar {
    std::map<std::string, Cookie> cookies;  ///< By domain, path and name.
    bool are_own = false;
  };

  const Jar& jar_of(const std::string& setter);
  [[nodiscard]] Jar jar_after(const Job& job, const std::vector<std::string>& lines,
                              bool redirected);

  storage::Frontier& frontier_;
  Pipeline& pipeline_;
  const Examiner& examiner_;
  std::map<std::string, Jar> jars_{{"", {}}};  ///< By the URL that set them.
  /// Of each page with scripts that has set a cookie. Its scripts need its own session.
  std::map<std::string, std::vector<std::string>> after_pages_;
  std::string seed_setter_;  ///< For a URL that no link has led to, as from a sitemap.
};

/// The domain, path and name in a line of a jar.
[[nodiscard]] std::string cookie_key(std::string_view line);

}  // namespace sitekeep::crawl
