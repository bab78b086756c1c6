#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sitekeep::web {

/// What a short page is made of, as a browser that runs scripts first shows it. Each text has a
/// line for each block or element, with white space collapsed. Addresses are as written.
struct PageShape {
  std::string title;     ///< With the page's <h1>.
  std::string text;      ///< Its own: not that of links, controls, menus, headers and footers.
  std::string controls;  ///< What its links and buttons say.
  std::string scripts;   ///< The inline ones.
  std::string tags;      ///< Each start tag that has attributes, but for links and pictures.
  std::string base;
  std::string refresh;  ///< Where a <meta> forwards to.
  std::vector<std::string> frames;
  std::vector<std::string> media;  ///< The sources of its video and sound.

  bool has_other_text = false;  ///< In a menu, a header or a footer.
  bool has_script = false;
  bool has_player = false;  ///< A <video> or an <audio>.
  int links = 0;
  int pictures = 0;  ///< Drawings and embedded objects too.
  int buttons = 0;
  int fields = 0;  ///< To type in, apart from passwords.
  int passwords = 0;
  bool has_text_area = false;
};

/// Nothing for a page with much text of its own, at which the reading stops. `html` is UTF-8.
[[nodiscard]] std::optional<PageShape> read_shape(std::string_view html);

}  // namespace sitekeep::web
