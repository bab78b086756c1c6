#pragma once

#include <string>
#include <string_view>

#include "common/web/html/html_token.hpp"
#include "report/view/linker.hpp"
#include "report/view/token_stream.hpp"

/// Markup is written anew from its tokens, never patched. Each "<" in a copy starts a tag that we
/// chose to write, so a browser that builds another tree than we expect still finds no other tag.
/// Each function takes UTF-8, and may throw TooLargeToView.
namespace sitekeep::report {

/// HTML or XHTML, as an HTML page with a banner. `listener` may be null.
///
/// - Addresses point into the report, with redirects resolved and fragments kept.
/// - Scripts, handlers, comments, resource hints, ping, integrity, crossorigin and download go.
/// - <noscript> is shown, and lazy images are loaded.
/// - A <meta> refresh becomes a link in the banner, an embedded PDF a link, and a <frameset> a
///   grid.
/// - Forms can be filled in, but are sent nowhere.
/// A tag keeps its first 256 attributes, and srcdoc nests 8 deep. An SVG's own XML entities are not
/// expanded. The banner is the first child of <body>, which can upset a rule for :first-child.
[[nodiscard]] std::string copy_page(std::string_view text, web::MarkupSyntax syntax, Linker& linker,
                                    TokenListener* listener);

/// The value of a srcdoc attribute.
[[nodiscard]] std::string copy_inner_page(std::string_view html, Linker& linker);

/// An SVG file, as well-formed XML.
[[nodiscard]] Drawing copy_drawing(std::string_view svg, Linker& linker);

/// copy_drawing of a stored file, with `id_prefix` before each id. Empty if it is too large.
[[nodiscard]] std::shared_ptr<const Drawing> captured_drawing(const Resolver& site,
                                                              const storage::ManifestEntry& entry,
                                                              const std::string& id_prefix);

}  // namespace sitekeep::report
