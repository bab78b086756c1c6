#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "crawler/web/link.hpp"

namespace sitekeep::web {

enum class Role {
  page,      ///< As LinkKind::page.
  download,  ///< As LinkKind::download.
  asset,     ///< As LinkKind::asset.
  base,      ///< The href of a <base>.
  inert,     ///< An address that a crawl never requests: a form's action, a hint, an endpoint.
};

/// One place in HTML or CSS where a URL is written. The references of a text do not overlap.
struct Reference {
  /// The span of the URL alone, without quotes, "url(" or descriptors.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// With character references and CSS escapes decoded. Never empty; may have any scheme.
  std::string text;
  Role role = Role::asset;
  /// The attribute that holds it, as a constant in lower case; empty outside attributes.
  std::string_view attribute;
  /// How many times the span is HTML-escaped: 0 in a style sheet, 1 in an attribute, more in
  /// srcdoc.
  unsigned escape_depth = 0;
  /// Which of the page's documents holds it; see PageReferences::bases.
  std::size_t document = 0;
};

/// Nothing for a role that is not followed.
[[nodiscard]] std::optional<LinkKind> link_kind(Role role);

/// The text to put in the reference's span so that it refers to `url`, absolute or relative. It is
/// safe in any place: what could end an attribute, a string or a url() is percent-encoded.
[[nodiscard]] std::string spell_url(const Reference& reference, std::string_view url);

}  // namespace sitekeep::web
