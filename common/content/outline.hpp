#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "common/web/html/html_token.hpp"

namespace sitekeep::content {

/// What a reader gets from a page, without its markup: the raw stuff of a Document.
struct Outline {
  std::string title;
  std::string text;  ///< A line for each block. White space is not collapsed yet.
  std::string base;
  std::vector<std::string> links;  ///< As written, in order. Frames, media and forms too.
  std::vector<std::string> images;
};

enum class Detail {
  words,  ///< Only the title and the text.
  marks,  ///< Addresses too, and marks in the text for what gives it another sense, as "[struck: ".
};

/// Makes an outline from a page's elements and texts, given in document order.
class OutlineBuilder {
 public:
  explicit OutlineBuilder(Detail detail) : detail_{detail} {}

  /// Whether nothing inside such an element is shown.
  [[nodiscard]] static bool is_unseen(const web::HtmlToken& tag);
  /// Whether the element's own markup hides it.
  [[nodiscard]] static bool is_hidden(const web::HtmlToken& tag);

  void open(const web::HtmlToken& tag);
  void close(std::string_view name);
  void add_text(std::string_view text);
  /// Hidden text is marked, since a script may show it. A lone hidden word of ASCII is taken for a
  /// token, and dropped.
  void begin_hidden();
  void end_hidden();

  [[nodiscard]] Outline finish() { return std::move(outline_); }

 private:
  enum class Title { not_met, open, read };

  void add_marks(const web::HtmlToken& tag);
  void add_addresses(const web::HtmlToken& tag);

  Detail detail_;
  Outline outline_;
  Title title_ = Title::not_met;
  bool row_has_cell_ = false;
  std::size_t preformatted_depth_ = 0;
  std::size_t hidden_depth_ = 0;
  std::size_t hidden_start_ = 0;
};

/// By the tokenizer, which takes any page in linear time but knows no tree, and so no selectors.
[[nodiscard]] Outline outline_of_tokens(std::string_view html, Detail detail);

/// XHTML or SVG, respelled so that an HTML parser reads the same: there <script/> would swallow the
/// page.
[[nodiscard]] std::string xml_as_html(std::string_view xml);

}  // namespace sitekeep::content
