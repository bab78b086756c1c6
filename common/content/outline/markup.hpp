#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/web/html/html_token.hpp"

namespace sitekeep::content {

// What both readers of pages know of HTML: the one for a search, and the one for a comparison.

/// Whether the element begins and ends a line.
[[nodiscard]] bool is_block(std::string_view name);

/// Whether the element's content is not shown as text.
[[nodiscard]] bool holds_source(std::string_view name);

/// The e-mail address that a link or an element stands for, where Cloudflare has hidden one under a
/// key that is new on every visit.
[[nodiscard]] std::optional<std::string> protected_email(const web::HtmlToken& tag);
[[nodiscard]] std::optional<std::string> protected_email(std::string_view href);

/// XHTML or SVG, respelled so that an HTML parser reads the same: there <script/> would swallow the
/// page.
[[nodiscard]] std::string xml_as_html(std::string_view xml);

}  // namespace sitekeep::content
