#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/html/page_shape.hpp"
#include "common/web/html/script_use.hpp"
#include "common/web/links/link.hpp"
#include "common/web/mime/media_type.hpp"

namespace sitekeep::web {

// Each body is read as a browser with scripts turned off would read it. These links are found:
// - In HTML and XHTML: the attributes of url_attributes.cpp, those for lazy loading among them,
//   <meta> refreshes, Open Graph and Twitter media, and <param>. That includes the insides of
//   <noscript>, <template> and srcdoc. The first <base href> applies.
// - A literal address that a javascript: link or an onclick gives to `location` or `window.open`,
//   and the options of a jump menu.
// - In SVG, MathML and XML: href, xlink:href, url() in presentation attributes, <?xml-stylesheet?>
//   and XSLT imports.
// - In CSS and JavaScript: what css_references.hpp, module_imports.hpp and import_map.hpp say.
// - In RSS, Atom and JSON Feed: items, enclosures and images. In web manifests: icons, screenshots,
//   shortcuts and start_url. In sitemaps: also images, videos and alternate languages.
//
// A .css, .js, .json or feed file is read for links even if it is served as plain text or as
// application/octet-stream. These links are not found:
// - URLs that a script builds, source maps, and a bare module name in a script file that only a
//   prefix entry of an import map resolves.
// - Form actions, `ping`, and hints and endpoints such as preconnect and pingback.
// - Links in comments, in <noframes>, in the HTML inside a feed's items, and in PDF or office
//   files.
//
// One body may have 1,000,000 links, 10,000 attributes in a tag, and 2 MiB in an address. What lies
// beyond is not read, and the URL is a gap. A srcdoc is read up to 8 deep.

struct ScanOptions {
  /// The charset of the page that led here: a style sheet's last resort before UTF-8.
  std::string_view referrer_charset;
  bool keep_session_ids = false;
};

/// What a page tells a search engine of itself.
struct IndexHints {
  bool noindex = false;
  std::string canonical;  ///< A canonical Url, or empty.
};

struct Scan {
  std::vector<Link> links;  ///< Each URL and kind once, in document order; imports last.
  std::string title;        ///< UTF-8, white space collapsed, at most 300 bytes.
  std::string charset;      ///< The Encoding Standard's name, for a page or style sheet.
  bool has_password_field = false;
  IndexHints hints;
  ScriptUse scripts;
  bool is_read_as_html = false;           ///< And not as XHTML, a feed or anything else.
  std::optional<PageShape> shape;         ///< If so, what read_shape() would give.
  std::vector<std::string> hidden_links;  ///< See ScriptLinks::hidden().
  /// A sentence, if links may be missing: a feed is broken, or the body passes a limit.
  std::string problem;
};

/// Whether scan() could find anything in such a body: HTML, XHTML, SVG, CSS, JavaScript, XML
/// (feeds, style sheet instructions), JSON feeds and web manifests.
[[nodiscard]] bool can_hold_links(const Url& url, std::string_view essence);

/// Finds what a body refers to, in time linear in its size. Accepts any bytes.
[[nodiscard]] Scan scan(const Url& url, const MediaType& type, std::string_view body,
                        const ScanOptions& options = {});

}  // namespace sitekeep::web
