#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/web/html/html_token.hpp"

namespace sitekeep::web {

/// What a short page is made of, as a browser that runs scripts first shows it. Each text has a
/// line for each block or element, with white space collapsed. Addresses are as written.
struct PageShape {
  std::string title;     ///< With the page's <h1>.
  std::string text;      ///< Its own: not that of links, controls, menus, headers and footers.
  std::string controls;  ///< What its links and buttons say, up to the 50th link.
  std::string scripts;   ///< The inline ones.
  /// Each start tag that has attributes, but for links and pictures. After the 50th link, a tag
  /// that has only a class is left out.
  std::string tags;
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

/// Gathers a PageShape from a page's tokens.
class ShapeReader {
 public:
  /// False once the page has shown much text of its own. It then gets no more tokens.
  [[nodiscard]] bool wants_more() const { return wants_more_; }
  void read(const HtmlToken& token);
  [[nodiscard]] std::optional<PageShape> result() &&;

 private:
  void read_tag(const HtmlToken& tag, bool opens);
  void read_meta(const HtmlToken& tag);
  void note_tag(const HtmlToken& tag);
  void count_element(const HtmlToken& tag);
  void count_input(const HtmlToken& tag);
  void read_text(const HtmlToken& token);

  PageShape shape_;
  std::string decoded_;
  int unseen_ = 0;  ///< How deep in elements whose content is not shown as text.
  int around_ = 0;  ///< How deep in menus, headers and footers.
  bool in_script_ = false;
  bool in_title_ = false;
  bool in_heading_ = false;
  bool in_control_ = false;
  bool wants_more_ = true;
};

/// Nothing for a page with much text of its own, at which the reading stops. `html` is UTF-8.
[[nodiscard]] std::optional<PageShape> read_shape(std::string_view html);

}  // namespace sitekeep::web
