#pragma once

#include "common/web/url/url.hpp"

namespace sitekeep::web {

/// Of one body. More would take more memory than the body itself, many times over.
inline constexpr std::size_t kMaxLinks = 1'000'000;

enum class LinkKind {
  page,      ///< A reader may go there: an anchor, a refresh, a feed and its items.
  download,  ///< The same, whose `download`, `type` or text promises a file.
  asset,     ///< Needed to show the document: image, style, script, font, frame, manifest.
  sitemap,   ///< An entry of a sitemap index.
};

struct Link {
  Url url;  ///< Canonical.
  LinkKind kind = LinkKind::page;
  bool nofollow = false;
};

}  // namespace sitekeep::web
