#include "common/web/links/link_relations.hpp"

#include "common/web/mime/media_type.hpp"
#include "common/web/text/ascii.hpp"

namespace sitekeep::web {

Role role_of_type(std::string_view type) {
  const std::string essence = ascii::lowered(ascii::trim(ascii::take_until(type, ';')));
  const bool is_page = essence.find('/') == std::string::npos || is_html(essence) ||
                       ascii::is_one_of(essence, {"application/rss+xml", "application/atom+xml",
                                                  "application/rdf+xml", "application/feed+json"});
  return is_page ? Role::page : Role::download;
}

Role role_of_relation(std::string_view rel, std::string_view type, std::string_view as) {
  const auto has_any = [rel](std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words, [rel](auto word) { return ascii::has_word(rel, word); });
  };
  if (has_any({"stylesheet", "icon", "apple-touch-icon", "apple-touch-icon-precomposed",
               "apple-touch-startup-image", "mask-icon", "fluid-icon", "image_src", "manifest",
               "preload", "modulepreload"})) {
    return Role::asset;
  }
  if (has_any({"prefetch"}))
    return ascii::is_one_of(as, {"", "document"}) ? Role::page : Role::asset;
  if (has_any({"dns-prefetch", "preconnect", "pingback", "webmention", "edituri", "hub", "profile",
               "openid.server", "openid2.provider", "authorization_endpoint", "token_endpoint",
               "micropub", "https://api.w.org/"})) {
    return Role::inert;
  }
  return has_any({"enclosure"}) ? Role::download : role_of_type(type);
}

}  // namespace sitekeep::web
