#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/html/html_token.hpp"
#include "common/web/html/page_shape.hpp"
#include "common/web/html/script_use.hpp"
#include "common/web/links/players.hpp"
#include "common/web/links/reference.hpp"
#include "common/web/links/script_links.hpp"

namespace sitekeep::web {

struct InlineScript {
  std::string text;
  bool is_import_map = false;
  std::size_t document = 0;
};

/// What one pass over HTML, XHTML, SVG or other XML finds.
struct PageReferences {
  /// In document order, repeats included.
  std::vector<Reference> references;
  /// The base URL of each document: the page, then each srcdoc in it. Never null.
  std::vector<std::shared_ptr<const Url>> bases;
  /// The import maps and the JavaScript.
  std::vector<InlineScript> scripts;
  std::string title;  ///< Decoded, but otherwise as written.
  bool has_password_field = false;
  bool noindex = false;
  std::string canonical;  ///< As written.
  ScriptLinks script_links;
  ScriptUseReader script_use;
  ShapeReader shape;         ///< Of the page itself, without its srcdocs.
  PlaylistReader playlists;  ///< The same.
  /// A sentence, if a limit kept references from being found or resolved.
  std::string problem;
  std::string charset;

  /// With its fragment. Nothing unless it is a valid http or https URL.
  [[nodiscard]] std::optional<Url> resolve(const Reference& reference) const {
    return Url::parse(reference.text, bases[reference.document].get(), charset);
  }
};

/// `text` is the page at `url` in UTF-8. `charset` is the one that
/// the page came in, since queries are written in that. Takes linear time.
[[nodiscard]] PageReferences find_page_references(const Url& url, std::string_view text,
                                                  MarkupSyntax syntax,
                                                  std::string_view charset = "UTF-8");

}  // namespace sitekeep::web
