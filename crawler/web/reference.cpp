#include "crawler/web/reference.hpp"

#include "crawler/web/percent_encoding.hpp"

namespace sitekeep::web {

std::optional<LinkKind> link_kind(Role role) {
  switch (role) {
    case Role::page:
      return LinkKind::page;
    case Role::download:
      return LinkKind::download;
    case Role::asset:
      return LinkKind::asset;
    case Role::base:
    case Role::inert:
      break;
  }
  return std::nullopt;
}

std::string spell_url(const Reference& reference, std::string_view url) {
  static constexpr auto kDelimiters = kFragmentSet.with("'()\\");
  std::string encoded;
  append_percent_encoded(encoded, url, kDelimiters);
  std::string out;
  for (std::size_t i = 0; i < encoded.size(); ++i) {
    if (encoded[i] == ',' && (i == 0 || i + 1 == encoded.size())) {
      out += "%2C";  // A srcset would drop it.
      continue;
    }
    out += encoded[i];
    for (unsigned n = 0; encoded[i] == '&' && n < reference.escape_depth; ++n) out += "amp;";
  }
  return out;
}

}  // namespace sitekeep::web
