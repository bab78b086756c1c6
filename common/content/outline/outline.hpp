#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sitekeep::content {

/// One piece of what a file says: a run of text, an address, or a value that is not shown as text.
struct Spot {
  enum class Kind : std::uint8_t {
    text,
    link,  ///< Frames, media and forms too.
    picture,
    script_file,  ///< The address of a script.
    style_file,   ///< The address of a style sheet.
    control,      ///< A value or a state of a form control.
    description,  ///< What <meta> and <link> tell a search engine.
    attribute,    ///< Any other attribute.
    data,         ///< A value in a script, or in a data-* attribute.
    code,         ///< What stands between the values of a script.
    style,        ///< A rule in <style>.
    shape,        ///< An empty element that a style may draw, such as an icon.
  };

  Kind kind = Kind::text;
  bool hidden = false;     ///< The markup itself hides it.
  std::uint32_t node = 0;  ///< The element that it stands in.
  /// Of a text: the white space, line ends and marks that come before it. Of the other kinds: what
  /// the value is, as "offers.price".
  std::string lead;
  std::string value;

  [[nodiscard]] bool is_text() const { return kind == Kind::text; }
  [[nodiscard]] bool is_address() const { return kind >= Kind::link && kind <= Kind::style_file; }
};

/// An element of a page.
struct Node {
  std::uint32_t parent = 0;
  std::uint32_t position = 0;  ///< Among the elements in its parent, from 1.
  /// What decides its looks, each on a line: the tag, each ".class", the "#id", and "style=…".
  std::string names;
};

/// All that can carry meaning in a file, in its order. A page's scripts and styles come last. A
/// file that is no page has a text for each line.
///
/// White space outside <pre>, comments, and hints on how to load a file are left out. Markup that
/// alters the meaning of text is spelled out, as 10^(2), H_(2)O and [struck: 10]. Text that the
/// markup hides is kept and marked [hidden], since a script may show it.
struct Outline {
  std::string title;
  std::string base;
  std::vector<Spot> spots;
  std::vector<Node> nodes{1};  ///< A parent comes before its children. The first is the document.
  std::string unread;          ///< As in Document.
  std::string partly_unread;   ///< As in Document.
};

}  // namespace sitekeep::content
