#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/web/links/link.hpp"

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
  /// The span of the URL alone in its style sheet or value, without quotes, "url(" or descriptors.
  std::size_t begin = 0;
  std::size_t end = 0;
  /// With character references and CSS escapes decoded. Never empty; may have any scheme.
  std::string text;
  Role role = Role::asset;
  /// Which of the page's documents holds it; see PageReferences::bases.
  std::size_t document = 0;
  bool nofollow = false;
};

/// Nothing for a role that is not followed.
[[nodiscard]] inline std::optional<LinkKind> link_kind(Role role) {
  if (role == Role::page) return LinkKind::page;
  if (role == Role::download) return LinkKind::download;
  return role == Role::asset ? std::optional{LinkKind::asset} : std::nullopt;
}

}  // namespace sitekeep::web
