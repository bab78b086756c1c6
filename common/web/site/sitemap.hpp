#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/web/links/link.hpp"

namespace sitekeep::web {

/// The protocol's limit on an uncompressed sitemap.
inline constexpr std::size_t kMaxSitemapBytes = 52'428'800;

struct Sitemap {
  /// Pages, their images and videos as assets, and the entries of an index as sitemaps.
  std::vector<Link> links;
  /// A sentence, if the file is a sitemap that could be read only in part.
  std::string problem;
};

/// Reads an XML sitemap or index, an RSS or Atom feed, or a list of URLs; not gzip. Anything else,
/// such as an HTML error page, gives no links and no problem.
///
/// A bare "&" or "<", text before the root, and a missing namespace are forgiven. Any other XML
/// error ends the reading there. The links before it are kept, and it is a problem.
[[nodiscard]] Sitemap parse_sitemap(std::string_view bytes, const Url& url,
                                    bool keep_session_ids = false);

}  // namespace sitekeep::web
