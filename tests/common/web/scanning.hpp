#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/web/links/scan.hpp"

namespace sitekeep::web {

using Texts = std::vector<std::string>;

inline Url page_url() { return *Url::parse("http://a.test/a/b/p.html"); }

/// Each link as "kind target". Links on the test page's origin are shown without it.
inline Texts describe(const std::vector<Link>& links, bool with_kind = true) {
  const Texts kinds{"page ", "download ", "asset ", "sitemap "};
  Texts texts;
  for (const auto& [url, kind, nofollow] : links) {
    const std::size_t hidden = url.origin() == "http://a.test" ? url.origin().size() : 0;
    texts.push_back((with_kind ? kinds.at(static_cast<std::size_t>(kind)) : "") +
                    url.href().substr(hidden));
  }
  return texts;
}

inline Scan scan_as(std::string_view body, std::string_view type = "text/html; charset=utf-8") {
  return scan(page_url(), compute_media_type(type, body), body);
}

inline Texts links_in(std::string_view body, std::string_view type = "text/html; charset=utf-8") {
  return describe(scan_as(body, type).links);
}

inline Texts targets_in(std::string_view body, std::string_view type = "text/html; charset=utf-8") {
  return describe(scan_as(body, type).links, false);
}

inline std::string repeated(std::string_view piece, std::size_t count) {
  std::string text;
  for (std::size_t i = 0; i < count; ++i) text += piece;
  return text;
}

}  // namespace sitekeep::web
