#pragma once

#include <string_view>

#include "common/web/links/link_collector.hpp"

namespace sitekeep::web {

/// Adds the links of a web app manifest or a JSON Feed. Servers seldom label either, so each is
/// known by its members; other JSON gives nothing.
void add_json_links(std::string_view json, const Url& url, LinkCollector& links);

}  // namespace sitekeep::web
