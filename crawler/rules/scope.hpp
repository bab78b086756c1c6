#pragma once

#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/links/link.hpp"
#include "crawler/rules/settings.hpp"

namespace re2 {
class RE2;
}

namespace sitekeep::crawl {

enum class Verdict {
  page,   ///< Or a document.
  probe,  ///< Outside the folder, but it may turn out to be a document.
  asset,  ///< Or a document on another host.
  sitemap,
  excluded,
  logout,
  other_host,
  outside_folder,
  too_deep,
};

/// Decides which links belong to the capture. No I/O.
///
/// - Pages are captured on a seed's host and port, at or below its folder, by http or https.
/// - Documents are captured anywhere on that host. Outside the folder, a document is known by what
///   its link promises (see promise.hpp). A link there that only may be one, such as /get?id=7, is
///   requested, followed through redirects on that host, and kept unless it is HTML.
/// - Documents and pictures that are linked on other hosts are captured as assets are, also behind
///   a redirect, and without credentials. Recordings, and archives other than ZIP, are only listed
///   there.
/// - Assets are captured on any host, and do not count towards --depth.
///
/// If a seed redirects to https, to another port or to its www twin, the scope follows. "/docs"
/// redirecting to "/docs/" means that folder. A pattern is an RE2 expression. It is searched for in
/// the whole URL, both with and without percent-encoding.
class Scope {
 public:
  /// Throws std::invalid_argument, naming a pattern or host that is malformed.
  Scope(const ScopeSettings& settings, bool signed_in);
  ~Scope();

  /// The first rule that rejects the link names the verdict. `depth` is the link's own.
  [[nodiscard]] Verdict check(const web::Link& link, int depth) const;

  /// Whether the URL lies where pages are captured, so that all its links count.
  [[nodiscard]] bool is_inside(const web::Url& url) const;
  [[nodiscard]] bool is_site_host(const web::Url& url) const;
  /// Whether --include names it.
  [[nodiscard]] bool is_included(const web::Url& url) const;
  /// Whether --render-matching lets the page through.
  [[nodiscard]] bool may_render(const web::Url& url) const;
  /// Whether --follow-post names the address, apart from its fragment.
  [[nodiscard]] bool may_post(const web::Url& url) const;

  /// Whether a link leads to a page of an unrelated site. Such links are not even listed: a manual
  /// has ten for each of its pages, and every night's manifest would repeat them.
  [[nodiscard]] bool leads_away(const web::Link& link) const;

  /// Takes a seed's redirect into account. Returns false if it leads to another site.
  bool follow_seed(const web::Url& from, const web::Url& to);
  /// The seeds, each as far as its redirects within the site have led.
  [[nodiscard]] const std::vector<web::Url>& start_urls() const { return start_urls_; }

  /// The host names that the user gave, with their www twins.
  [[nodiscard]] const std::set<std::string, std::less<>>& named_hosts() const {
    return named_hosts_;
  }

 private:
  struct Root {
    std::string host;
    std::string folder;
  };
  using Patterns = std::vector<std::unique_ptr<re2::RE2>>;

  const ScopeSettings& settings_;
  bool signed_in_;
  std::vector<Root> roots_;
  std::vector<std::string> extra_hosts_;
  std::set<std::string, std::less<>> named_hosts_;
  std::vector<web::Url> start_urls_;
  Patterns includes_;
  Patterns excludes_;
  Patterns rendered_;
  Patterns posted_;
};

/// Whether the path ends as a PDF, an office file, an archive, an image or the like does.
[[nodiscard]] bool looks_like_document(const web::Url& url);

/// As /download.php?no=7: a script that is named for it, with the number or the name of a file.
[[nodiscard]] bool looks_like_download(const web::Url& url);

/// Whether the link says that it leads to a file, in another way than by the file's ending.
[[nodiscard]] bool promises_file(const web::Link& link);

/// "www.example.com" for "example.com", and the other way round.
[[nodiscard]] std::string www_twin(std::string_view hostname);

/// As /download.php?id=7 or /attachments/31: only the response tells what it is. Signed in, a
/// query alone is too weak a sign to risk a request that may change something.
[[nodiscard]] bool may_be_document(const web::Url& url, bool signed_in);

/// Whether the address reads as that of a page to sign in or register.
[[nodiscard]] bool looks_like_login(const web::Url& url);

}  // namespace sitekeep::crawl
