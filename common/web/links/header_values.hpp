#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/links/link.hpp"

namespace sitekeep::web {

/// The links in one Link header (RFC 8288), without hints such as preconnect.
[[nodiscard]] std::vector<Link> parse_link_header(std::string_view value, const Url& base,
                                                  bool keep_session_ids = false);

/// The target of a Refresh header, as written: the HTML standard's declarative refresh steps.
[[nodiscard]] std::optional<std::string_view> parse_refresh(std::string_view value);

/// The name that a Content-Disposition value offers (RFC 6266), in UTF-8 and without any folder;
/// or an empty text.
[[nodiscard]] std::string offered_filename(std::string_view content_disposition);

}  // namespace sitekeep::web
