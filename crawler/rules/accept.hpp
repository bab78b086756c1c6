#pragma once

#include <string_view>

#include "common/web/url/url.hpp"

namespace sitekeep::crawl {

// - A page is asked for with Chrome's list of HTML, XML and picture types, and a picture with
//   Chrome's list of picture types. An asset whose query names a picture counts as one. A .css file
//   is asked for with "text/css,*/*;q=0.1".
// - Scripts, fonts, recordings, documents, robots.txt and sitemaps are asked for with "*/*". So is
//   an asset whose address does not show its kind, such as <img src="/photo?id=7">.
// - A request of a page's script keeps the field that the script gave. An Accept in --header
//   replaces all of these for the site's own origins.
//
// A server may therefore choose another type, such as WebP for a .jpg, and the stored file is named
// by the type that came. A change of type would look like a change of content. So if a URL comes in
// another type than its last version had, or gets a 406, it is asked for again with "*/*". Where
// that brings the earlier type, the manifest's line has `accept`, and later captures ask so at
// once.

inline constexpr std::string_view kAcceptAnything = "*/*";

/// The Accept field that Chrome sends for the kind of file that the address names by its ending.
/// `is_page` decides for an address that names none. A document is asked for as a download is,
/// since some servers answer a request for HTML with a page around the file.
[[nodiscard]] std::string_view accept_for(const web::Url& url, bool is_page);

}  // namespace sitekeep::crawl
