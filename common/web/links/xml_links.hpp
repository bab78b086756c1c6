#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "common/web/links/link_collector.hpp"

namespace sitekeep::web {

/// `xml` from the root of a sitemap, a sitemap index or an RSS or Atom feed onwards; nothing for
/// any other document. What precedes the root, such as a blank line or a server's warning, is
/// passed over.
[[nodiscard]] std::optional<std::string_view> find_link_list(std::string_view xml);

/// Adds the links in a result of find_link_list (UTF-8), whatever its namespaces. Returns a
/// sentence if an error ended the reading early; else an empty text.
[[nodiscard]] std::string add_xml_links(std::string_view list, const Url& url,
                                        LinkCollector& links);

}  // namespace sitekeep::web
