#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/html/html_token.hpp"
#include "common/web/url/url.hpp"

// What a page's markup tells of the films that its players show.
namespace sitekeep::web {

inline constexpr std::size_t kPlaylistStartBytes = 4096;

/// Whether a file that starts so is an HLS playlist or a DASH manifest. Servers give those all
/// kinds of types.
[[nodiscard]] bool starts_as_playlist(std::string_view start);

/// The addresses, as written, of the playlists that a script or a piece of JSON names in quotes.
/// One that is only the end of a sum of strings is left out.
[[nodiscard]] std::vector<std::string> playlists_in_code(std::string_view code);
/// The same for the `data-` attributes of one tag.
[[nodiscard]] std::vector<std::string> playlists_in_tag(const HtmlToken& tag);

/// Gathers the playlists of all tags and inline scripts from a page's tokens.
class PlaylistReader {
 public:
  void read(const HtmlToken& token) {
    if (in_script_ || has_data(token)) look_into(token);
    in_script_ = token.opens("script");
  }
  [[nodiscard]] const std::vector<std::string>& found() const { return found_; }

 private:
  static bool has_data(const HtmlToken& token);
  void look_into(const HtmlToken& token);

  std::vector<std::string> found_;
  bool in_script_ = false;
};

/// What a PlaylistReader finds in the page.
[[nodiscard]] std::vector<std::string> playlists_in_page(std::string_view html);

/// The address of the player that the tag frames, if that is on another host than `page`.
[[nodiscard]] std::optional<Url> foreign_player(const HtmlToken& tag, const Url& page);

}  // namespace sitekeep::web
