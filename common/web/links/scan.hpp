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
