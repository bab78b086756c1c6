#pragma once

#include <string>
#include <string_view>

namespace sitekeep::report {

/// A POST's body as the query by which replay tools tell one such request from another, as
/// warcio.js makes it: the JSON {"a":[1,2]} gives "a=1&a.2_=2".
[[nodiscard]] std::string post_query(std::string_view content_type, std::string_view body);

}  // namespace sitekeep::report
