#pragma once

#include <optional>
#include <string_view>

#include "common/web/html/html_token.hpp"
#include "common/web/links/reference.hpp"

/// Which attributes of which elements hold URLs, and in what form.
namespace sitekeep::web {

enum class ValueForm {
  url,
  srcset,
  css,
  refresh,
  document,  ///< HTML, as in srcdoc.
  lazy,      ///< Meant for a script: a URL or a url(), but on some sites a colour or a word.
};

struct UrlAttribute {
  std::string_view name;
  /// Separated by spaces; empty for any element.
  std::string_view elements;
  ValueForm form = ValueForm::url;
  Role role = Role::asset;
};

/// The entry for an attribute name in any letter case, or null. Quick to reject.
[[nodiscard]] const UrlAttribute* find_url_attribute(std::string_view name);

/// The entry as it applies to this start tag, or nothing if the attribute holds no URL there.
[[nodiscard]] std::optional<UrlAttribute> apply_to(UrlAttribute entry, const HtmlToken& tag);

}  // namespace sitekeep::web
