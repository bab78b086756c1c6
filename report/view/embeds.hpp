#pragma once

#include <optional>
#include <string>

#include "common/web/html/html_token.hpp"
#include "report/view/resolver.hpp"

namespace sitekeep::report {

/// A frame with another host's player.
struct Embed {
  std::string url;
  std::string title;  ///< The frame's or else its page's; or empty.
};

/// Nothing if the tag is no such frame.
[[nodiscard]] std::optional<Embed> player_in(const web::HtmlToken& tag, const web::Url& page);

/// Nothing if the capture holds what the frame shows: a recording, or a page with words of its own.
[[nodiscard]] std::optional<Embed> if_uncaptured(const Resolver& site, Embed player);

}  // namespace sitekeep::report
